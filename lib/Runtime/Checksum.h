// zlib's CRC-32, about as fast as memory can be read.

#ifndef UPRAISE_LIB_RUNTIME_CHECKSUM_H
#define UPRAISE_LIB_RUNTIME_CHECKSUM_H

#include <cstdint>
#include <string_view>

namespace upraise::runtime {

uint32_t checksumOf(std::string_view bytes);

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_CHECKSUM_H
