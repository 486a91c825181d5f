#include "Tools/Npy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <unistd.h>

using namespace llvm;
using namespace upraise;
using namespace upraise::tools;

namespace {

struct Dtype {
  StringLiteral code, element;
  int64_t bytes;
};

constexpr Dtype dtypes[] = {
    {"b1", "i1", 1},
    {"i1", "i8", 1},
    {"i2", "i16", 2},
    {"i4", "i32", 4},
    {"i8", "i64", 8},
    {"u1", "ui8", 1},
    {"u2", "ui16", 2},
    {"u4", "ui32", 4},
    {"u8", "ui64", 8},
    {"f2", "f16", 2},
    {"V2", "bf16", 2},
    {"f4", "f32", 4},
    {"f8", "f64", 8},
    {"c8", "complex<f32>", 8},
    {"c16", "complex<f64>", 16},
    // The bits of 8-bit floats, as ml_dtypes saves them.
    {"V1", "ui8", 1},
    {"f1", "ui8", 1}};

constexpr StringLiteral magic = "\x93NUMPY";

struct Header {
  const Dtype *dtype = nullptr;
  bool isBigEndian = false, isColumnMajor = false;
  std::vector<int64_t> shape;
};

} // namespace

static const Dtype &dtypeOf(const TensorType &type) {
  return *find_if(dtypes,
                  [&](const Dtype &d) { return d.element == type.element; });
}

static std::optional<int64_t> bytesOf(ArrayRef<int64_t> shape, int64_t bytes) {
  for (int64_t size : shape)
    if (MulOverflow(bytes, size, bytes))
      return std::nullopt;
  return bytes;
}

Expected<Array> Array::zeros(TensorType type) {
  std::optional<int64_t> bytes = bytesOf(type.shape, dtypeOf(type).bytes);
  if (!bytes || *bytes / sysconf(_SC_PAGESIZE) > sysconf(_SC_PHYS_PAGES))
    return createStringError(type.str() + " does not fit in memory");
  return Array{std::move(type), std::vector<char>(*bytes)};
}

/// What follows `key` in the header's Python dictionary.
static StringRef valueOf(StringRef header, StringRef key) {
  for (StringRef quote : {"'", "\""}) {
    StringRef rest = header.split((quote + key + quote).str()).second.ltrim();
    if (rest.consume_front(":"))
      return rest.ltrim();
  }
  return "";
}

static Expected<Header> parseHeader(StringRef text) {
  Header header;
  StringRef descr = valueOf(text, "descr"), shape = valueOf(text, "shape");
  StringRef order = valueOf(text, "fortran_order");
  header.isColumnMajor = order.starts_with("True");
  if (descr.empty() || !shape.consume_front("(") || !shape.contains(')') ||
      !(header.isColumnMajor || order.starts_with("False")))
    return createStringError("its header lacks descr, fortran_order or shape");

  StringRef written = descr.drop_front().split(descr.front()).first;
  StringRef code = written.ltrim("<>|=");
  header.isBigEndian = written.starts_with(">");
  header.dtype =
      find_if(dtypes, [&](const Dtype &d) { return d.code == code; });
  if (header.dtype == std::end(dtypes))
    return createStringError("its dtype is not a plain number: " +
                             descr.split(',').first);

  SmallVector<StringRef> sizes;
  shape.split(')').first.trim().split(sizes, ',', -1, /*KeepEmpty=*/false);
  for (StringRef size : sizes)
    if (size.trim().rtrim('L').getAsInteger(10, header.shape.emplace_back()) ||
        header.shape.back() < 0)
      return createStringError("its shape has the size '" + size.trim() + "'");
  return header;
}

static std::vector<char> toRowMajor(StringRef data, const Header &header) {
  if (!header.isColumnMajor)
    return {data.begin(), data.end()};
  int64_t bytes = header.dtype->bytes, count = int64_t(data.size()) / bytes;
  std::vector<char> result(data.size());
  for (int64_t from = 0; from < count; ++from) {
    int64_t to = 0, rest = from;
    for (int64_t size : header.shape) {
      to = to * size + rest % size;
      rest /= size;
    }
    std::copy_n(data.begin() + from * bytes, bytes,
                result.begin() + to * bytes);
  }
  return result;
}

Expected<Array> tools::parseNpy(StringRef bytes) {
  if (!bytes.consume_front(magic) || bytes.size() < 6)
    return createStringError("it is not a .npy file");
  int version = static_cast<unsigned char>(bytes[0]);
  if (version < 1 || version > 3)
    return createStringError("it has the unknown version " + Twine(version));
  size_t length = version == 1 ? support::endian::read16le(bytes.data() + 2)
                               : support::endian::read32le(bytes.data() + 2);
  bytes = bytes.drop_front(version == 1 ? 4 : 6);
  if (bytes.size() < length)
    return createStringError("it ends inside its header");
  Expected<Header> header = parseHeader(bytes.take_front(length));
  if (!header)
    return header.takeError();

  const Dtype &dtype = *header->dtype;
  StringRef data = bytes.drop_front(length);
  TensorType type{dtype.element.str(), header->shape};
  if (bytesOf(type.shape, dtype.bytes) != int64_t(data.size()))
    return createStringError("its " + Twine(data.size()) +
                             " bytes of data are not a whole " + type.str());
  Array array{type, toRowMajor(data, *header)};
  int64_t word = dtype.code.starts_with("c") ? dtype.bytes / 2 : dtype.bytes;
  if (header->isBigEndian)
    for (auto at = array.data.begin(); at != array.data.end(); at += word)
      std::reverse(at, at + word);
  return array;
}

void tools::writeNpy(const Array &array, raw_ostream &os) {
  std::string header = "{'descr': '<" + dtypeOf(array.type).code.str() +
                       "', 'fortran_order': False, 'shape': (";
  for (int64_t size : array.type.shape)
    header += std::to_string(size) + ", ";
  header += "), }";
  // The data starts at a multiple of 64 bytes.
  constexpr size_t prefix = magic.size() + 4;
  header.resize(alignTo(prefix + header.size() + 1, 64) - prefix - 1, ' ');
  header += '\n';
  os << magic << '\1' << '\0' << char(header.size() & 0xff)
     << char(header.size() >> 8) << header;
  os.write(array.data.data(), array.data.size());
}
