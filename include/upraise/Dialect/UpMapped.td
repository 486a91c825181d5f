// The ops that read their operands through maps. UpOps.td includes this.
//
// Such an op has a loop for each dimension of its result, and some have more.
// Each operand has a map from the loops to its element, so it can be broadcast,
// transposed or shared by a group without a copy.

class Up_MappedOp<string mnemonic, list<Trait> traits = []> : Up_Op<mnemonic, [Pure, Upraise_Named] # traits> {
  let hasVerifier = 1;
}
defvar Up_MapsAndTypes = " (`maps` $operand_maps^)? attr-dict `:` functional-type(operands, results)";
defvar Up_AxesMapsAndTypes = " `along` $axes `maps` $operand_maps attr-dict `:` functional-type(operands, results)";

def Up_AttentionOp : Up_MappedOp<"attention", [Up_ComputesWide, Upraise_Costly]> {
  let summary = "softmax(query * key * scale, masked) * value";
  let description = [{
    The op's loops are the result's dimensions, and then those in `keys` and
    `depth`. Each operand has a map from the loops to its element. Scores are
    summed along `depth`; the softmax, and the sum of values, run along `keys`.
    Heads that share their keys and values have a `floordiv` in those maps.

    The scale multiplies the queries, or with `on scores` the finished sums.
    With a `cap`, each score becomes `tanh(score) * cap` before it is masked.

    `mask` is empty, a bias to add, a condition and a fill, or for a causal mask
    a fill. That hides each key whose index is above the one along `queries`.
    `skip_causal` has no fill: neither those keys nor their values are read.
    One further operand is a bias, which is added before the mask applies.
  }];
  let arguments = (ins Up_Floats:$query, Up_Floats:$key, Up_Floats:$value, Up_Floats:$scale,
                       Up_Masking:$masking,
                       Variadic<AnyTypeOf<[Up_Floats, I1, RankedTensorOf<[I1]>]>>:$mask,
                       Up_MaskedRows:$masked_rows, Up_Axes:$keys, Up_Axes:$depth,
                       OptionalAttr<Up_Axes>:$queries, OptionalAttr<F64Attr>:$cap,
                       DefaultValuedAttr<Up_Scaled, "::upraise::up::Scaled::Queries">:$scaled,
                       OperandMapsAttr<>:$operand_maps);
  let results = (outs Up_FloatTensor:$result);
  let assemblyFormat = [{
    $query `,` $key `,` $value `,` $scale (`on` $scaled^)? (`cap` $cap^)? $masking (`(` $mask^ `)`)?
    `masked_rows` $masked_rows `keys` $keys `depth` $depth (`queries` $queries^)?
    `maps` $operand_maps attr-dict `:` functional-type(operands, results)
  }];
  let useCustomPropertiesEncoding = 1;
  let extraClassDeclaration = [{
    /// How many of `mask` the masking takes. Any other is the bias.
    unsigned getNumMaskingOperands();
  }];
}

def Up_RotaryOp : Up_MappedOp<"rotary", [Up_ComputesWide]> {
  let summary = "input * cos + turned(input) * sin";
  let description = [{
    `axes` is one dimension of an even, static size. Along it, each element has
    a partner: in the other half, or next to it. Of a pair `(a, b)`, the turned
    pair is `(-b, a)`. A table with one entry for each pair has a `mod` or a
    `floordiv` in its map.
  }];
  let arguments = (ins Up_Partners:$partners, Up_FloatTensor:$input, Up_Floats:$cos, Up_Floats:$sin,
                       Up_Axes:$axes, OperandMapsAttr<>:$operand_maps);
  let results = (outs Up_FloatTensor:$result);
  let assemblyFormat = !strconcat("$partners $input `,` $cos `,` $sin", Up_AxesMapsAndTypes);
}

def Up_GroupNormOp : Up_MappedOp<"group_norm", [Up_ComputesWide, Upraise_Costly]> {
  let summary = "a layer norm of each group, with a scale and a bias for each channel";
  let description = [{
    The groups, and the channels of a group, are a dimension each. `axes` are
    those channels and the dimensions of space.
  }];
  let arguments = (ins Up_FloatTensor:$input, Up_Floats:$scale, Up_Floats:$bias, AnyFloat:$epsilon,
                       Up_Axes:$axes, OperandMapsAttr<>:$operand_maps);
  let results = (outs Up_FloatTensor:$result);
  let assemblyFormat = !strconcat("$input `,` $scale `,` $bias `,` $epsilon", Up_AxesMapsAndTypes);
}

class Up_ArgOp<string mnemonic, string extremum, string better> : Up_MappedOp<mnemonic, [Upraise_Costly]> {
  let summary = "the " # extremum # " along an axis, and where it is";
  let description = "`axes` is one loop after the results' dimensions. The value begins as `start`, and\n"
    # "the index as 0. For each element in turn, the index moves there if the element is\n"
    # better # " than the value so far, or as `picks` says for a tie or a NaN. Then the\n"
    # "value becomes the " # extremum # " of the element and itself, in that `order`.";
  let arguments = (ins Up_Order:$order, Up_Pick:$picks, Up_Number:$input, Up_Number:$start,
                       Up_Axes:$axes, OperandMapsAttr<>:$operand_maps);
  let results = (outs RankedTensorOf<[AnySignlessIntegerOrIndex, AnyFloat]>:$value,
                      RankedTensorOf<[AnySignlessInteger]>:$index);
  let assemblyFormat = !strconcat("$order `,` $picks $input `from` $start", Up_AxesMapsAndTypes);
}
def Up_ArgMaxOp : Up_ArgOp<"argmax", "maximum", "greater">;
def Up_ArgMinOp : Up_ArgOp<"argmin", "minimum", "less">;

def Up_QuantizeOp : Up_MappedOp<"quantize", [Upraise_OptionalMaps, AttrSizedOperandSegments]> {
  let summary = "saturate(round(input / scale) + zero_point)";
  let description = [{
    All operands have one float type, but the zero point may be a signed integer,
    which is converted first. `bounds` are none, or a lower and an upper
    one within the limits of the result's type, which take their place for a NaN
    too. Without maps the op is elementwise.
  }];
  let arguments = (ins Up_Signedness:$to, Up_Scaling:$scaling, Up_Rounding:$rounding, Up_NanResult:$nan,
                       FloatLike:$input, FloatLike:$scale, Optional<Up_Number>:$zero_point,
                       Variadic<FloatLike>:$bounds, OptionalAttr<OperandMapsAttr<>>:$operand_maps);
  let results = (outs Up_Integer:$result);
  let assemblyFormat = !strconcat("$to $input $scaling $scale `round` $rounding (`plus` $zero_point^)? "
                       "(`within` `(` $bounds^ `)`)? `nan` `to` $nan", Up_MapsAndTypes);
}

def Up_DequantizeOp : Up_MappedOp<"dequantize", [Upraise_OptionalMaps]> {
  let summary = "(input - zero_point) * scale, from at most 16 bits";
  let description = [{
    The zero point is a float like the scale, or an integer, which is subtracted
    before the conversion. One of the input's type is read like the input, and the
    difference does not wrap. A wider one is subtracted in its own type. Without maps the op is elementwise.

    With a `packing`, each byte of the input holds two numbers of 4 bits. They go
    to neighbouring places along `axes`, or to the same place in each half of it.
  }];
  let arguments = (ins Up_Signedness:$from, Up_Integer:$input, FloatLike:$scale, Optional<Up_Number>:$zero_point,
                       DefaultValuedAttr<Up_Packing, "::upraise::up::Packing::None">:$packing,
                       OptionalAttr<Up_Axes>:$axes, OptionalAttr<OperandMapsAttr<>>:$operand_maps);
  let results = (outs FloatLike:$result);
  let assemblyFormat = !strconcat("$from $input (`packed` $packing^)? (`along` $axes^)? (`minus` $zero_point^)? `times` $scale", Up_MapsAndTypes);
}

def Up_NamedOp : Up_MappedOp<"named", [Upraise_OptionalMaps, Upraise_Costly]> {
  let summary = "an op that a rule file defines";
  let description = [{
    The `NamedOp` record with this `name` says what it computes. Its numbers are
    further attributes. Without maps the op is elementwise.
  }];
  let arguments = (ins StrAttr:$name, Variadic<Up_Number>:$inputs, OptionalAttr<Up_Axes>:$axes,
                       OptionalAttr<OperandMapsAttr<>>:$operand_maps);
  let results = (outs Up_Number:$result);
  let assemblyFormat = !strconcat("$name `(` $inputs `)` (`along` $axes^)?", Up_MapsAndTypes);
}
