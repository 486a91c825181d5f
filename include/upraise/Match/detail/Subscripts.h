// Compares a linalg op's indexing maps with a spelling such as "mk,kn->mn".
// docs/linalg.md has the notation, and the rule compiler checks its syntax.

#ifndef UPRAISE_MATCH_DETAIL_SUBSCRIPTS_H
#define UPRAISE_MATCH_DETAIL_SUBSCRIPTS_H

#include "upraise/Match/detail/Step.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"

namespace upraise::detail {

struct ScaledLoop {
  unsigned loop;
  int64_t scale;
};

/// An index as a sum. It has one loop, or two for a sliding window.
using Subscript = llvm::SmallVector<ScaledLoop, 2>;

inline bool addLoops(mlir::AffineExpr index, int64_t scale, Subscript &sum) {
  if (auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index)) {
    sum.push_back({dim.getPosition(), scale});
    return scale > 0;
  }
  auto binary = llvm::dyn_cast<mlir::AffineBinaryOpExpr>(index);
  if (index.getKind() == mlir::AffineExprKind::Add)
    return addLoops(binary.getLHS(), scale, sum) &&
           addLoops(binary.getRHS(), scale, sum);
  if (index.getKind() != mlir::AffineExprKind::Mul)
    return false;
  auto factor = llvm::dyn_cast<mlir::AffineConstantExpr>(binary.getRHS());
  return factor && !llvm::MulOverflow(scale, factor.getValue(), scale) &&
         addLoops(binary.getLHS(), scale, sum);
}

/// Empty if `index` is neither a loop nor a window.
inline Subscript subscriptOf(mlir::AffineExpr index) {
  Subscript sum;
  if (!addLoops(index, 1, sum) || sum.size() > 2 ||
      (sum.size() == 1 ? sum[0].scale != 1 : sum[0].loop == sum[1].loop))
    sum.clear();
  return sum;
}

/// The loops that are known to have one iteration.
inline llvm::SmallBitVector unitLoopsOf(const Nest &nest) {
  llvm::SmallBitVector units(nest.numLoops);
  for (auto [number, operand] : llvm::enumerate(nest.op->getOperands()))
    for (auto [dimension, index] :
         llvm::enumerate(nest.map(number).getResults()))
      if (auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index);
          dim && shapeOf(operand)[dimension] == 1)
        units.set(dim.getPosition());
  return units;
}

/// Looks for a letter for each loop that makes the operands read as spelled.
class SubscriptMatcher {
public:
  /// The last of `listed` is the output. Null is a scalar from outside.
  SubscriptMatcher(const Nest &nest, llvm::ArrayRef<mlir::OpOperand *> listed)
      : op(llvm::cast<mlir::linalg::LinalgOp>(nest.op)), nest(nest),
        listed(listed), units(unitLoopsOf(nest)), operands(listed.size()) {}

  /// A map for each listed operand, with 0 for the dimensions of size one that
  /// the spelling leaves out. Null if it does not fit.
  mlir::ArrayAttr match(llvm::StringRef spelling) {
    auto [inputs, output] = spelling.split("->");
    if (listed.size() > 1)
      inputs.split(terms, ',');
    terms.push_back(output);
    if (!chooseAlternatives(0))
      return {};
    return mlir::Builder(op->getContext())
        .getAffineMapArrayAttr(
            llvm::map_to_vector(operands, [&](const Operand &operand) {
              return mlir::AffineMap::get(units.size(), 0, operand.indices,
                                          op->getContext());
            }));
  }

  /// After a match, the letter of each loop, or 0 for a unit loop without one.
  llvm::ArrayRef<char> lettersOfLoops() const { return letters; }

private:
  /// One letter, or the two of a window.
  using Item = llvm::SmallString<2>;
  /// For each operand, one bit for a plain index and one for a window.
  using Role = uint64_t;

  struct Operand {
    llvm::SmallVector<Item, 6> items;
    bool isFree = false, isOrdered = false;
    llvm::SmallVector<mlir::AffineExpr, 6> indices;
    /// Those of `indices` that are not 0.
    llvm::SmallVector<Subscript, 6> subscripts;
  };

  static bool isGroup(const Item &item) { return llvm::isUpper(item[0]); }

  bool chooseAlternatives(unsigned position) {
    if (position == terms.size())
      return findRoles() && assignLetters(0);
    return llvm::any_of(
        llvm::split(terms[position], '|'), [&](llvm::StringRef term) {
          return read(position, term) && chooseAlternatives(position + 1);
        });
  }

  /// Front ends write 0 where an operand and the output both have size one.
  mlir::AffineExpr unitLoopFor(mlir::AffineMap map, unsigned dimension) {
    mlir::AffineMap output = nest.map(listed.back()->getOperandNumber());
    if (output.getNumResults() == map.getNumResults())
      if (auto dim =
              llvm::dyn_cast<mlir::AffineDimExpr>(output.getResult(dimension));
          dim && units[dim.getPosition()] &&
          !map.isFunctionOfDim(dim.getPosition()))
        return dim;
    return map.getResult(dimension);
  }

  bool read(unsigned position, llvm::StringRef term) {
    Operand &operand = operands[position] = {};
    operand.isFree = term == "*";
    operand.isOrdered = !operand.isFree && !term.starts_with("{");
    for (term = term.trim("{*}"); !term.empty();) {
      bool isWindow = term.front() == '(';
      operand.items.push_back(isWindow
                                  ? Item{term.substr(1, 1), term.substr(3, 1)}
                                  : Item(term.take_front()));
      term = term.drop_front(isWindow ? 5 : 1);
    }
    if (!listed[position])
      return llvm::all_of(operand.items, isGroup);

    mlir::AffineMap map = nest.map(listed[position]->getOperandNumber());
    llvm::ArrayRef<int64_t> shape = map.getNumResults() > 0
                                        ? shapeOf(listed[position]->get())
                                        : llvm::ArrayRef<int64_t>();
    bool hasOnes = llvm::is_contained(operand.items, "1");
    if (hasOnes && operand.items.size() != shape.size())
      return false;
    for (unsigned dimension = 0; dimension < shape.size(); ++dimension) {
      mlir::AffineExpr index = map.getResult(dimension);
      if (isZero(index) && shape[dimension] == 1)
        index = unitLoopFor(map, dimension);
      if (hasOnes && operand.items[dimension] == "1")
        index = mlir::getAffineConstantExpr(0, op->getContext());
      operand.indices.push_back(index);
      if (isZero(index)
              ? shape[dimension] != 1
              : operand.subscripts.emplace_back(subscriptOf(index)).empty())
        return false;
    }
    llvm::erase(operand.items, "1");
    return llvm::any_of(operand.items, isGroup) || operand.isFree ||
           operand.items.size() == operand.subscripts.size();
  }

  bool findRoles() {
    letterRoles.clear();
    loopRoles.assign(units.size(), 0);
    letters.assign(units.size(), 0);
    isUsed = llvm::SmallBitVector(units.size());
    for (auto [position, operand] : llvm::enumerate(operands)) {
      auto role = [first = 2 * position](size_t loops) {
        return Role(1) << (first + loops - 1);
      };
      for (const Item &item : operand.items)
        for (char letter : item)
          letterRoles[letter] |= role(item.size());
      llvm::SmallBitVector seen(units.size());
      for (const Subscript &subscript : operand.subscripts) {
        if (operand.isFree && subscript.size() > 1)
          return false;
        for (ScaledLoop term : subscript) {
          // Only letters in order can spell a diagonal.
          if (!operand.isOrdered && seen[term.loop])
            return false;
          seen.set(term.loop);
          loopRoles[term.loop] |= operand.isFree ? 0 : role(subscript.size());
        }
      }
      isUsed |= seen;
    }
    // The loops that the output leaves out are the reductions.
    return llvm::all_of(
        llvm::enumerate(op.getIteratorTypesArray()), [&](auto loop) {
          bool isWritten = loopRoles[loop.index()] >> 2 * (terms.size() - 1);
          return units[loop.index()] ||
                 isWritten ==
                     (loop.value() == mlir::utils::IteratorType::parallel);
        });
  }

  bool assignLetters(unsigned loop) {
    bool isComplete = loop == letters.size();
    if (!areInOrder(isComplete))
      return false;
    if (isComplete)
      return llvm::all_of(operands,
                          [&](auto &each) { return hasItsWindows(each); }) &&
             llvm::all_of(llvm::make_first_range(letterRoles), [&](char name) {
               return llvm::isUpper(name) || llvm::is_contained(letters, name);
             });
    if (units[loop] && !isUsed[loop])
      return assignLetters(loop + 1);
    for (auto [letter, role] : letterRoles) {
      if (role != loopRoles[loop] ||
          (llvm::isLower(letter) && llvm::is_contained(letters, letter)))
        continue;
      letters[loop] = letter;
      if (assignLetters(loop + 1))
        return true;
      letters[loop] = 0;
    }
    return false;
  }

  /// A loop without a letter yet may still get any.
  bool spells(const Item &item, const Subscript &subscript) const {
    return item.size() == subscript.size() &&
           llvm::all_of(subscript, [&](ScaledLoop term) {
             return !letters[term.loop] ||
                    llvm::is_contained(item, letters[term.loop]);
           });
  }

  /// In braces, any window may be the one that an item spells.
  bool hasItsWindows(const Operand &operand) const {
    return operand.isOrdered ||
           llvm::all_of(operand.subscripts, [&](const Subscript &subscript) {
             return subscript.size() == 1 ||
                    (letters[subscript[0].loop] != letters[subscript[1].loop] &&
                     llvm::any_of(operand.items, [&](const Item &item) {
                       return spells(item, subscript);
                     }));
           });
  }

  /// The size of a group is known only once all loops have letters.
  bool areInOrder(bool isComplete) const {
    llvm::SmallDenseMap<char, llvm::ArrayRef<Subscript>> groups;
    auto sameLoop = [](const Subscript &a, const Subscript &b) {
      return a[0].loop == b[0].loop;
    };
    for (const Operand &operand : operands) {
      if (!operand.isOrdered ||
          (!isComplete && llvm::any_of(operand.items, isGroup)))
        continue;
      llvm::ArrayRef<Subscript> rest = operand.subscripts;
      for (const Item &item : operand.items) {
        size_t size = isGroup(item) ? llvm::count(letters, item[0]) : 1;
        llvm::ArrayRef<Subscript> own = rest.take_front(size);
        if (own.size() < size || !llvm::all_of(own, [&](const Subscript &s) {
              return spells(item, s);
            }))
          return false;
        if (isGroup(item) &&
            !llvm::equal(groups.try_emplace(item[0], own).first->second, own,
                         sameLoop))
          return false;
        rest = rest.drop_front(size);
      }
      if (!rest.empty())
        return false;
    }
    return true;
  }

  mlir::linalg::LinalgOp op;
  Nest nest;
  llvm::ArrayRef<mlir::OpOperand *> listed;
  llvm::SmallBitVector units, isUsed;
  llvm::SmallVector<llvm::StringRef, 3> terms;
  llvm::SmallVector<Operand, 3> operands;
  llvm::SmallMapVector<char, Role, 16> letterRoles;
  llvm::SmallVector<Role, 16> loopRoles;
  llvm::SmallVector<char, 16> letters;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_SUBSCRIPTS_H
