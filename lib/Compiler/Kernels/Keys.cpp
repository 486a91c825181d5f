#include "Kernels/Keys.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;
using vector::CombiningKind;

/// The bits of a digit in a radix sort, below and from `manyKeys` on.
constexpr int64_t narrowDigit = 8, wideDigit = 11, manyKeys = 4096;
/// How often the range is halved before the keys outside it are dropped.
constexpr int64_t halvings = 8;

static Lanes one(const Poly &position) { return Lanes::from(position, 1); }

Keys::Keys(const Kernel &kernel, Type type, const Poly &length)
    : emit(kernel.emit), length(length), bits(type.getIntOrFloatBitWidth()),
      highest(llvm::maxIntN(bits)), lanes(kernel.target.lanes * 32 / bits),
      block(std::min<int64_t>(32, 4 * lanes)) {
  Type position = emit.builder.getIntegerType(
      emit.symbols.rangeOf(length).high <= INT32_MAX ? 32 : 64);
  keys = emit.scratch(type, {2, length + block});
  positions = emit.scratch(position, keys.sizes);
  places = emit.scratch(position, {1, 1 << wideDigit});
}

Integer Keys::constant(int64_t number) const {
  return {emit,
          arith::ConstantIntOp::create(emit.builder, keys.element, number)};
}

Integer Keys::keysAt(const Poly &half, const Lanes &run) const {
  return {emit, emit.load(keys, {{half}, run.index}, run.count)};
}

Integer Keys::positionsAt(const Poly &half, const Lanes &run) const {
  return {emit, emit.load(positions, {{half}, run.index}, run.count)};
}

void Keys::put(Value value, const StoredTensor &list, const Poly &half,
               const Lanes &run) {
  emit.store(Integer(emit, value).as(list.element), list, {{half}, run.index},
             run.count);
}

void Keys::setKeys(const Lanes &run, Value values) {
  put(values, keys, 0, run);
}

void Keys::pad(const Poly &half, const Poly &count, Value key) {
  put(key, keys, half, Lanes::from(count, block));
}

/// The last one may reach beyond `count`.
Values Keys::forBlocks(const Poly &count, int64_t width, ValueRange carried,
                       function_ref<Values(const Lanes &, ValueRange)> body) {
  return emit.loop({0, emit.ceilDiv(count, width)}, carried,
                   [&](const Poly &i, ValueRange sofar) {
                     return body(Lanes::from(i * width, width), sofar);
                   });
}

static Integer numbersOf(Emitter &emit, const Lanes &run, Type type) {
  Integer steps(emit,
                arith::ConstantOp::create(
                    emit.builder, emit.builder.getI64VectorAttr(
                                      llvm::to_vector(llvm::seq(run.count)))));
  return steps.as(type) + run.index.base;
}

void Keys::number(const Poly &count) {
  forBlocks(count, lanes, {}, [&](const Lanes &run, ValueRange) {
    put(numbersOf(emit, run, positions.element), positions, 0, run);
    return Values();
  });
}

std::pair<Integer, Integer> Keys::extremes(const Poly &half,
                                           const Poly &count) {
  Value first = emit.spread(keysAt(half, one(0)), 2 * lanes);
  pad(half, count, keysAt(half, one(0)));
  Values found =
      forBlocks(count, 2 * lanes, {first, first},
                [&](const Lanes &run, ValueRange sofar) {
                  Integer some = keysAt(half, run);
                  return Values{some.min(sofar[0]), some.max(sofar[1])};
                });
  return {Integer(emit, found[0]).reduce(CombiningKind::MINSI),
          Integer(emit, found[1]).reduce(CombiningKind::MAXSI)};
}

/// The keys have to be padded with the highest one.
Poly Keys::countBelow(const Poly &half, const Poly &count,
                      const Integer &bound) {
  Value zeros = emit.spread(constant(0), block);
  Value counts =
      forBlocks(count, block, zeros, [&](const Lanes &run, ValueRange sofar) {
        return Values{Integer(emit, sofar[0]) + (keysAt(half, run) < bound)};
      })[0];
  Type total = bits == 64 ? keys.element : positions.element;
  return Integer(emit, counts)
      .as(total)
      .reduce(CombiningKind::ADD)
      .upTo(length);
}

/// It tests a block at a time, and then visits only the lanes that pass.
Poly Keys::filter(const Poly &half, const Poly &count, Test test, Move move) {
  ImplicitLocOpBuilder &builder = emit.builder;
  auto filterBlock = [&](const Lanes &run, ValueRange before) {
    Poly kept = emit.bind(before[0], length + 1), first = run.index.base;
    Value packed = vector::BitCastOp::create(
        builder, VectorType::get({1}, builder.getIntegerType(block)),
        test(keysAt(half, run), kept));
    Integer passing = Integer(emit, emit.lane(packed, 0))
                          .cast<arith::ExtUIOp>(builder.getI64Type());
    return emit.choose(
        passing == 0, [&] { return Values(before); },
        [&] {
          Integer inside =
              passing &
              ((passing.like(1) << passing.like(count - first).min(block)) - 1);
          Poly more = inside.apply<math::CtPopOp>().upTo(block);
          emit.loop(
              {0, more}, Value(inside), [&](const Poly &i, ValueRange sofar) {
                Integer left(emit, sofar[0]);
                move(first +
                         left.apply<math::CountTrailingZerosOp>().upTo(block),
                     kept + i);
                return Values{left & (left - 1)};
              });
          return Values{emit.index(kept + more)};
        });
  };
  return emit.bind(forBlocks(count, block, emit.index(0), filterBlock)[0],
                   length + 1);
}

Poly Keys::keep(const Poly &count, bool isNumbered, Test test) {
  return filter(0, count, test, [&](const Poly &from, const Poly &to) {
    put(keysAt(0, one(from)), keys, 0, one(to));
    put(isNumbered ? Value(positionsAt(0, one(from))) : emit.index(from),
        positions, 0, one(to));
  });
}

/// How many entries would come before each of `run`.
Integer Keys::ranksOf(const Poly &half, const Poly &count, const Lanes &run) {
  Integer own = keysAt(half, run), numbers = numbersOf(emit, run, keys.element);
  Poly begin = run.index.base, end = emit.min(begin + run.count, count);
  // Of equal keys, the earlier entry comes first.
  Value ranks = own.like(begin);
  auto tally = [&](const Interval &others, auto update) {
    ranks = emit.loop(others, ranks, [&](const Poly &i, ValueRange sofar) {
      return Values{update(Integer(emit, sofar[0]), keysAt(half, one(i)), i)};
    })[0];
  };
  tally({0, begin}, [&](Integer sum, Integer other, const Poly &) {
    return sum - (own < other);
  });
  tally({begin, end}, [&](Integer sum, Integer other, const Poly &i) {
    return sum + ((own > other) | ((own == other) & (numbers > i)));
  });
  tally({end, count}, [&](Integer sum, Integer other, const Poly &) {
    return sum + (own > other);
  });
  return {emit, ranks};
}

Poly Keys::sortByRanks(const Poly &count) {
  forBlocks(count, lanes, {}, [&](const Lanes &run, ValueRange) {
    put(ranksOf(0, count, run), keys, 1, run);
    return Values();
  });
  emit.loop(count, [&](const Poly &i) {
    put(positionsAt(0, one(i)), positions, 1,
        one(keysAt(1, one(i)).upTo(length)));
  });
  return 1;
}

void Keys::sortByDigit(const Poly &half, const Poly &count, const Poly &radix,
                       function_ref<Integer(const Integer &)> digitOf) {
  auto advance = [&](const Poly &digit, auto amountFrom) {
    Integer place(emit, emit.load(places, {{0}, {digit}}, 1));
    put(amountFrom(place), places, 0, one(digit));
    return place;
  };
  auto nextPlace = [&](const Integer &key) {
    return advance(digitOf(key).upTo(1 << wideDigit),
                   [](const Integer &place) { return place + 1; });
  };
  forBlocks(radix, block, {}, [&](const Lanes &run, ValueRange) {
    return put(emit.index(0), places, 0, run), Values();
  });
  emit.loop(count, [&](const Poly &i) { nextPlace(keysAt(half, one(i))); });
  emit.loop({0, radix}, emit.index(0),
            [&](const Poly &digit, ValueRange sofar) {
              return Values{
                  Integer(emit, sofar[0]) +
                  advance(digit, [&](const Integer &) { return sofar[0]; })};
            });
  emit.loop(count, [&](const Poly &i) {
    Integer key = keysAt(half, one(i));
    Lanes to = one(nextPlace(key).upTo(length));
    put(key, keys, 1 - half, to);
    put(positionsAt(half, one(i)), positions, 1 - half, to);
  });
}

/// Whether each key is above the next, or none is.
Value Keys::isMonotone(const Poly &count, bool isFalling) {
  Poly blocks = emit.ceilDiv(count - 1, block);
  Poly firstBreak = emit.find({0, blocks}, [&](const Poly &i) {
    // The last block overlaps the one before it.
    Poly first = emit.min(i * block, count - block - 1);
    Integer own = keysAt(0, Lanes::from(first, block)),
            next = keysAt(0, Lanes::from(first + 1, block));
    return (isFalling ? own <= next : own > next).reduce(CombiningKind::OR);
  });
  return emit.isAtMost(blocks, firstBreak);
}

Poly Keys::reverse(const Poly &count) {
  emit.loop(count, [&](const Poly &i) {
    put(positionsAt(0, one(i)), positions, 1, one(count - 1 - i));
  });
  return 1;
}

/// A radix sort, by as many digits as the range of the keys has.
Poly Keys::sortByDigits(const Poly &count) {
  std::pair<Integer, Integer> range = extremes(0, count);
  Integer least = range.first;
  Integer digit = Integer(emit, emit.isAtMost(manyKeys, count))
                      .select(constant(wideDigit), constant(narrowDigit));
  Integer radix = constant(1) << digit;
  Integer used = constant(bits) -
                 (range.second - least).apply<math::CountLeadingZerosOp>();
  Poly passes =
      Integer(emit, arith::CeilDivUIOp::create(emit.builder, used, digit))
          .upTo(bits);
  emit.loop(passes, [&](const Poly &pass) {
    sortByDigit(emit.space.divide(pass, 2).second, count,
                radix.upTo(1 << wideDigit), [&](const Integer &key) {
                  return ((key - least) >> digit * pass) & (radix - 1);
                });
  });
  return emit.space.divide(passes, 2).second;
}

Poly Keys::sort(const Poly &count) {
  // Wider keys have fewer lanes, but also more digits.
  int64_t mostByRanks = std::min<int64_t>(128, lanes * bits / 2);
  using Way = function_ref<Poly()>;
  auto choose = [&](Value condition, Way ifTrue, Way ifFalse) {
    return emit.bind(emit.choose(
                         condition,
                         [&] { return Values{emit.index(ifTrue())}; },
                         [&] { return Values{emit.index(ifFalse())}; })[0],
                     2);
  };
  auto unlessRising = [&] {
    return choose(
        isMonotone(count, true), [&] { return reverse(count); },
        [&] { return sortByDigits(count); });
  };
  return choose(
      emit.isAtMost(count, mostByRanks), [&] { return sortByRanks(count); },
      [&] {
        return choose(isMonotone(count, false), [] { return 0; }, unlessRising);
      });
}

/// Keeps only those keys in the second half that are near the one of `rank`.
/// Returns their number, and its rank among them.
Values Keys::narrowDown(const Poly &count, const Poly &rank) {
  auto [least, most] = extremes(1, count);
  pad(1, count, constant(highest));
  Values range =
      emit.loop({0, halvings}, {least, most, emit.index(0)},
                [&](const Poly &, ValueRange sofar) {
                  Integer low(emit, sofar[0]), high(emit, sofar[1]);
                  Integer middle = high - ((high - low) >> 1);
                  Poly below = countBelow(1, count, middle);
                  Integer isAbove(emit, emit.isAtMost(below, rank));
                  return Values{isAbove.select(middle, low),
                                isAbove.select(high, middle - 1),
                                isAbove.select(emit.index(below), sofar[2])};
                });
  Integer low(emit, range[0]), high(emit, range[1]);
  return emit.choose(
      low == high,
      [&] {
        put(low, keys, 1, one(0));
        return Values{emit.index(1), emit.index(0)};
      },
      [&] {
        Poly left = filter(
            1, count,
            [&](const Integer &some, const Poly &) {
              return (some >= low) & (some <= high);
            },
            [&](const Poly &from, const Poly &to) {
              put(keysAt(1, one(from)), keys, 1, one(to));
            });
        return Values{emit.index(left),
                      Integer(emit, emit.index(rank)) - range[2]};
      });
}

/// Among those in the second half, which it overwrites.
Integer Keys::keyOfRank(const Poly &count, const Poly &rank) {
  Values state{emit.index(count), emit.index(rank)};
  state = emit.loop(
      {0, bits / halvings}, state, [&](const Poly &, ValueRange sofar) {
        Poly left = emit.bind(sofar[0], length + 1);
        return emit.choose(
            emit.isAtMost(left, few), [&] { return Values(sofar); },
            [&] { return narrowDown(left, emit.bind(sofar[1], length)); });
      });
  Poly left = emit.bind(state[0], few + 1);
  pad(1, left, constant(highest));
  Value none = emit.spread(constant(highest), lanes);
  Value found =
      forBlocks(left, lanes, none, [&](const Lanes &run, ValueRange sofar) {
        return Values{(ranksOf(1, left, run) == state[1])
                          .select(keysAt(1, run), sofar[0])};
      })[0];
  return Integer(emit, found).reduce(CombiningKind::MINSI);
}

Integer Keys::boundOfRank(const Poly &count, const Poly &groups,
                          const Poly &rank) {
  auto deal = [&](const Poly &round, bool isFirst) {
    forBlocks(groups, lanes, {}, [&](const Lanes &run, ValueRange) {
      Integer some = keysAt(0, {Index{round * groups} + run.index, lanes});
      put(isFirst ? some : some.min(keysAt(1, run)), keys, 1, run);
      return Values();
    });
  };
  pad(0, count, constant(highest));
  deal(0, true);
  if (groups != count)
    emit.loop({1, emit.space.divide(count, groups).first},
              [&](const Poly &round) { deal(round, false); });
  return keyOfRank(groups, rank);
}
