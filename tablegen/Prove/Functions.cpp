#include "Prove/Functions.h"

#include "llvm/ADT/StringMap.h"

#include <cmath>

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;

template <Real (*quick)(Real),
          int (*precise)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)>
constexpr Function unary = {
    [](Real a, Real) { return quick(a); },
    [](mpfr_ptr to, mpfr_srcptr a, mpfr_srcptr) { precise(to, a, MPFR_RNDN); }};

template <int (*precise)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)>
static Function binary(Real (*quick)(Real, Real)) {
  return {quick, [](mpfr_ptr to, mpfr_srcptr a, mpfr_srcptr b) {
            precise(to, a, b, MPFR_RNDN);
          }};
}

template <bool isMax>
constexpr Function propagating = {
    [](Real a, Real b) {
      return std::isunordered(a, b) ? a + b : (a < b) == isMax ? b : a;
    },
    [](mpfr_ptr to, mpfr_srcptr a, mpfr_srcptr b) {
      if (mpfr_unordered_p(a, b))
        mpfr_set_nan(to);
      else
        (isMax ? mpfr_max : mpfr_min)(to, a, b, MPFR_RNDN);
    }};

static Real same(Real a) { return a; }
static Real negated(Real a) { return -a; }
static Real inverseRoot(Real a) { return 1 / sqrtl(a); }

static StringMap<Function> makeTable() {
  Function add = binary<mpfr_add>([](Real a, Real b) { return a + b; });
  Function sub = binary<mpfr_sub>([](Real a, Real b) { return a - b; });
  Function mul = binary<mpfr_mul>([](Real a, Real b) { return a * b; });
  Function copy = unary<same, mpfr_set>;
  return {{"addf", add},
          {"subf", sub},
          {"mulf", mul},
          {"divf", binary<mpfr_div>([](Real a, Real b) { return a / b; })},
          {"remf", binary<mpfr_fmod>(fmodl)},
          {"powf", binary<mpfr_pow>(powl)},
          {"fpowi", binary<mpfr_pow>(powl)},
          {"atan2", binary<mpfr_atan2>(atan2l)},
          {"copysign", binary<mpfr_copysign>(copysignl)},
          {"maxnumf", binary<mpfr_max>(fmaxl)},
          {"minnumf", binary<mpfr_min>(fminl)},
          {"maximumf", propagating<true>},
          {"minimumf", propagating<false>},
          {"extf", copy},
          {"truncf", copy},
          {"negf", unary<negated, mpfr_neg>},
          {"absf", unary<fabsl, mpfr_abs>},
          {"sqrt", unary<sqrtl, mpfr_sqrt>},
          {"rsqrt", unary<inverseRoot, mpfr_rec_sqrt>},
          {"cbrt", unary<cbrtl, mpfr_cbrt>},
          {"exp", unary<expl, mpfr_exp>},
          {"exp2", unary<exp2l, mpfr_exp2>},
          {"expm1", unary<expm1l, mpfr_expm1>},
          {"log", unary<logl, mpfr_log>},
          {"log2", unary<log2l, mpfr_log2>},
          {"log10", unary<log10l, mpfr_log10>},
          {"log1p", unary<log1pl, mpfr_log1p>},
          {"erf", unary<erfl, mpfr_erf>},
          {"erfc", unary<erfcl, mpfr_erfc>},
          {"sin", unary<sinl, mpfr_sin>},
          {"cos", unary<cosl, mpfr_cos>},
          {"tan", unary<tanl, mpfr_tan>},
          {"asin", unary<asinl, mpfr_asin>},
          {"acos", unary<acosl, mpfr_acos>},
          {"atan", unary<atanl, mpfr_atan>},
          {"sinh", unary<sinhl, mpfr_sinh>},
          {"cosh", unary<coshl, mpfr_cosh>},
          {"tanh", unary<tanhl, mpfr_tanh>},
          {"asinh", unary<asinhl, mpfr_asinh>},
          {"acosh", unary<acoshl, mpfr_acosh>},
          {"atanh", unary<atanhl, mpfr_atanh>},
          {"floor", unary<floorl, mpfr_rint_floor>},
          {"ceil", unary<ceill, mpfr_rint_ceil>},
          {"trunc", unary<truncl, mpfr_rint_trunc>},
          {"round", unary<roundl, mpfr_rint_round>},
          {"roundeven", unary<rintl, mpfr_rint_roundeven>},
          // Integers are small and not negative here: booleans and positions.
          {"addi", add},
          {"subi", sub},
          {"extui", copy},
          {"index_cast", copy},
          {"index_castui", copy},
          {"sitofp", copy},
          {"uitofp", copy},
          {"andi", propagating<false>},
          {"ori", propagating<true>},
          {"xori",
           {[](Real a, Real b) { return Real(a != b); },
            [](mpfr_ptr to, mpfr_srcptr a, mpfr_srcptr b) {
              mpfr_set_si(to, !mpfr_equal_p(a, b), MPFR_RNDN);
            }}}};
}

Function proof::functionOf(const Term &term) {
  static const StringMap<Function> table = makeTable();
  bool isLogic = is_contained({"andi", "ori", "xori"}, term.name);
  if ((isLogic && term.type.width > 1) || !term.predicate.empty())
    return {};
  return table.lookup(term.name);
}

Real proof::ulpOf(Real value, Type type) {
  int exponent =
      std::clamp(std::ilogb(value), type.minExponent(), type.maxExponent());
  return std::ldexp(1.0, exponent + 1 - int(type.precision));
}

Real proof::roundTo(Real value, Type type) {
  if (type.width >= 32)
    return type.width == 64 ? Real(double(value)) : Real(float(value));
  if (type.width != 16)
    return type.toDouble(type.bitsOf(double(value)));
  double unit = ulpOf(value, type);
  double rounded = std::rint(double(value) / unit) * unit;
  double overflow = type == Type::f16() ? 0x1p16 : 0x1p128;
  return std::abs(rounded) >= overflow ? rounded * INFINITY : rounded;
}
