#include "Prove/Samples.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Term::Kind;

constexpr unsigned numRandomElements = 4096, numRandomBlocks = 128;
constexpr unsigned numCoincidentElements = 8192, numCoincidentBlocks = 256;

Sampler::Sampler(const Instance &instance, unsigned seed)
    : instance(instance), seed(seed), random(seed),
      plausible({1e-5, 1e-3, 0.01, 0.125, 0.2, 0.5, 1, 1.5, 2, 20}) {
  std::set<const Term *> guarded;
  for (const Term *guard : instance.conditions) {
    if (!guard->is(Kind::Guard) || guard->isNegated)
      continue;
    if (guard->isAboutAxes()) {
      unsigned axis = 1U << guard->axes;
      for (const Term *term : termsBelow(guard->operands))
        uniformAxes[term] |= guard->name == "variesOnlyAlong" ? ~axis : axis;
      continue;
    }
    for (const Term *term : termsBelow(guard->operands)) {
      guarded.insert(term);
      if (term->is(Kind::Constant))
        append_range(plausible,
                     ArrayRef<Real>({term->real, 2 * term->real - 1}));
    }
  }
  for (const Term *term : instance.allTerms()) {
    if (is_contained({Kind::Reduce, Kind::Count, Kind::Index}, term->kind) ||
        term->isAboutAxes())
      block.rank = std::max(block.rank, term->axes + 1);
    if (term->is(Kind::Attribute) ||
        (term->is(Kind::Input) && guarded.count(term)))
      constants.push_back(term);
    else if (is_contained({Kind::Input, Kind::Flags}, term->kind))
      (term->type.isFloat() ? data : others).push_back(term);
  }
  block.extent = block.rank > 1 ? 3 : 7;
  // Attention scales its scores down. Scaled up, any new order of the factors
  // would be magnified by the softmax.
  if (block.rank > 1)
    erase_if(plausible, [](Real value) { return value > 1; });
}

bool Sampler::meetsGuards() const {
  for (const Term *guard : instance.conditions) {
    if (!guard->is(Kind::Guard) || guard->isAboutAxes() ||
        guard->name == "isConstant" || guard->operands.empty())
      continue;
    SmallVector<Real> numbers;
    for (const Term *term : guard->operands)
      if (term->is(Kind::Constant) || is_contained(constants, term))
        numbers.push_back(term->is(Kind::Constant) ? term->real
                                                   : sample.at(term)[0]);
    if (numbers.size() != guard->operands.size())
      continue;
    Real a = numbers.front(), b = numbers.back();
    int exponent = 0;
    bool holds = guard->name == "isNonzeroNumber" ? a != 0
                 : guard->name == "isPowerOfTwo"
                     ? std::frexp(a, &exponent) == 0.5
                 : guard->name == "equal"       ? a == b
                 : guard->name == "less"        ? a < b
                 : guard->name == "lessOrEqual" ? a <= b
                                                : guard->isNegated;
    if (holds == guard->isNegated)
      return false;
  }
  return true;
}

bool Sampler::chooseConstants(ArrayRef<Real> values) {
  constexpr unsigned numTries = 200;
  for (unsigned i = 0; i < numTries; ++i) {
    for (const Term *constant : constants) {
      Real value = values[random() % values.size()];
      sample[constant].assign(block.size(), constant->type.isFloat()
                                                ? roundTo(value, constant->type)
                                                : std::ceil(value));
    }
    if (meetsGuards())
      return true;
  }
  return false;
}

void Sampler::fill(const Term *input, function_ref<Real()> next) {
  Elements &elements = sample[input];
  elements.resize(block.size());
  for (unsigned i = 0; i < elements.size(); ++i) {
    unsigned first = i;
    for (unsigned axis = 0; axis < block.rank; ++axis)
      if (uniformAxes[input] >> axis & 1)
        first = block.startOf(first, axis);
    elements[i] = first == i ? next() : elements[first];
  }
}

void Sampler::fillAll(function_ref<Real(const Term *)> next) {
  for (const Term *input : data)
    fill(input, [&] { return roundTo(next(input), input->type); });
  for (const Term *input : others)
    fill(input,
         [&] { return Real(random() % (input->type.width == 1 ? 2 : 8)); });
}

/// Mostly of the sizes at which activations bend, and sometimes of any size.
Real Sampler::anyFloat(Type type) {
  Real exponent = random() % 8 == 0 ? (2 * uniform() - 1) * type.maxExponent()
                                    : 16 * uniform() - 9;
  return (random() % 2 ? 1 : -1) * std::exp2(exponent);
}

static std::array<Real, 11> specialValues(Type type) {
  Real largest = type.largest(), least = ulpOf(0, type);
  return {NAN, INFINITY, -INFINITY, 0,     -0.0,  1,
          -1,  largest,  -largest,  least, -least};
}

/// Where a difference vanishes, a compare turns or a range ends.
std::vector<Real> Sampler::notableValues(Type type) const {
  if (block.rank > 0)
    return {0, 1, -1};
  auto specials = specialValues(type);
  std::vector<Real> values(specials.begin(), specials.end());
  for (const Term *term : instance.allTerms())
    if (term->is(Kind::Constant) && std::isnormal(term->real))
      for (Real value : {term->real, -term->real, 1 / term->real})
        if (!is_contained(values, value))
          values.push_back(value);
  return values;
}

/// Each input is a notable value, or one shared number or its negation, so that
/// several are special or equal at once. In a block, each is the same
/// throughout.
void Sampler::visitCoincidences(unsigned stride,
                                function_ref<void(const Sample &)> visit) {
  std::map<const Term *, std::vector<Real>> choices;
  double numCombinations = 1;
  for (const Term *input : data) {
    choices[input] = notableValues(input->type);
    numCombinations *= choices[input].size() + 2;
  }
  std::vector<Real> forConstants = plausible;
  if (block.rank == 0)
    append_range(forConstants, ArrayRef<Real>({0, -0.5, -1, -2}));
  size_t limit =
      (block.rank ? numCoincidentBlocks : numCoincidentElements) / stride + 1;
  bool takesAll = numCombinations <= double(limit);
  // Each round has other constants, integers and shared numbers.
  constexpr unsigned numRounds = 32;
  limit = size_t(std::min<double>(limit, numRounds * numCombinations));
  for (size_t i = 0; i < limit; ++i) {
    bool hasConstants = chooseConstants(forConstants);
    Real shared = moderate();
    if (hasConstants && !constants.empty() && block.rank == 0 && random() % 2)
      shared = sample.at(constants[random() % constants.size()])[0];
    size_t digits = i;
    std::map<const Term *, Real> chosen;
    for (const Term *input : data) {
      std::vector<Real> &values = choices[input];
      size_t index = (takesAll ? digits : random()) % (values.size() + 2);
      digits /= values.size() + 2;
      chosen[input] = index < values.size()    ? values[index]
                      : index == values.size() ? shared
                                               : -shared;
    }
    fillAll([&](const Term *input) { return chosen[input]; });
    if (hasConstants)
      visit(sample);
  }
}

void Sampler::forEach(unsigned stride,
                      function_ref<void(const Sample &)> visit) {
  auto emit = [&](function_ref<Real(const Term *)> next) {
    fillAll(next);
    if (chooseConstants(plausible))
      visit(sample);
  };
  // Of a block, all elements of one input are special, or about a quarter.
  for (const Term *special : data) {
    auto values = specialValues(special->type);
    for (Real value : ArrayRef(values).take_front(block.rank ? 6 : 11))
      for (unsigned rarity : {1, 4, 4, 4})
        emit([&](const Term *input) {
          return input == special && random() % rarity == 0 ? value
                                                            : moderate();
        });
  }
  if (block.rank > 0) {
    for (unsigned i = 0; i <= numRandomBlocks / stride; ++i) {
      Real scale = std::exp2(block.rank > 1 ? -uniform() : 12 * uniform() - 6);
      emit([&](const Term *) { return scale * moderate(); });
    }
  } else if (data.size() == 1 && data[0]->type.width <= 16) {
    unsigned width = data[0]->type.width;
    for (unsigned bits = seed % stride; bits < 1U << width; bits += stride)
      emit([&](const Term *x) { return x->type.toDouble(APInt(width, bits)); });
  } else {
    for (unsigned i = 0; i <= numRandomElements / stride; ++i)
      emit([&](const Term *input) { return anyFloat(input->type); });
  }
  visitCoincidences(stride, visit);
}
