// The ways to give each value of a pattern a type.

#ifndef UPRAISE_TABLEGEN_PROVE_TYPING_H
#define UPRAISE_TABLEGEN_PROVE_TYPING_H

#include "Prove/Library.h"
#include "Prove/Type.h"

#include <random>
#include <set>

namespace upraise::tblgen::proof {

/// A type for each place.
using Typing = std::vector<Type>;

/// Those that ODS, the casts and the guards on types allow, out of the usual
/// types.
std::vector<Typing> typingsOf(const Variant &variant, const Library &library);

/// At most `limit` of the further ones that `rare` makes possible. With
/// `random`, the search is in a random order.
std::vector<Typing> rareTypingsOf(const Variant &variant,
                                  const Library &library,
                                  const std::set<Type> &rare, size_t limit,
                                  std::mt19937 *random = nullptr);

/// Whether `guard` holds, if the types of the values that it names decide that.
/// `typeOf` gives nothing for a name that is no value.
std::optional<bool> decideByTypes(
    const Node &guard,
    llvm::function_ref<std::optional<Type>(const std::string &)> typeOf);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_TYPING_H
