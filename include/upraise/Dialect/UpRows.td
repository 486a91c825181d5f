// The ops that work along axes. UpOps.td includes this.

def Up_Floats : AnyTypeOf<[AnyFloat, Up_FloatTensor]>;

class Up_RowOp<string mnemonic>
    : Up_Op<mnemonic, [Pure, AllTypesMatch<["input", "result"]>, Up_ComputesWide, Upraise_Named, Upraise_Costly]> {
  let results = (outs Up_FloatTensor:$result);
  let hasVerifier = 1;
}

def Up_SoftmaxOp : Up_RowOp<"softmax"> {
  let summary = "exp(input), scaled to a sum of one along `axes`";
  let arguments = (ins Up_FloatTensor:$input, Up_Axes:$axes,
                       DefaultValuedAttr<Up_MaskedRows, "::upraise::up::MaskedRows::Nan">:$masked_rows,
                       DefaultValuedAttr<Up_Shift, "::upraise::up::Shift::Maximum">:$shift);
  let assemblyFormat = [{
    $input `along` $axes (`masked_rows` $masked_rows^)? (`shift` $shift^)? attr-dict `:` type($input)
  }];
}

def Up_LogSoftmaxOp : Up_RowOp<"log_softmax"> {
  let summary = "the logarithm of a softmax";
  let arguments = (ins Up_FloatTensor:$input, Up_Axes:$axes,
                       DefaultValuedAttr<Up_Shift, "::upraise::up::Shift::Maximum">:$shift,
                       DefaultValuedAttr<Up_LogOf, "::upraise::up::LogOf::Sum">:$log_of);
  let assemblyFormat = [{
    $input `along` $axes (`shift` $shift^)? (`log_of` $log_of^)? attr-dict `:` type($input)
  }];
  let useCustomPropertiesEncoding = 1;
}

def Up_LayerNormOp : Up_RowOp<"layer_norm"> {
  let summary = "(input - mean) / sqrt(variance + epsilon) * scale + bias along `axes`";
  let description = [{
    `scale` and `bias` are scalars, or have one dimension for each of `axes`.
  }];
  let arguments = (ins Up_FloatTensor:$input, Up_Floats:$scale, Up_Floats:$bias,
                       AnyFloat:$epsilon, Up_Axes:$axes);
  let assemblyFormat = [{
    $input `,` $scale `,` $bias `,` $epsilon `along` $axes attr-dict `:`
    type($input) `,` type($scale) `,` type($bias) `,` type($epsilon)
  }];
}

def Up_RmsNormOp : Up_RowOp<"rms_norm"> {
  let summary = "input / sqrt(mean(input^2) + epsilon) * scale along `axes`";
  let description = [{
    `scale` is a scalar, or has one dimension for each of `axes`.
  }];
  let arguments = (ins Up_FloatTensor:$input, Up_Floats:$scale, AnyFloat:$epsilon, Up_Axes:$axes);
  let assemblyFormat = [{
    $input `,` $scale `,` $epsilon `along` $axes attr-dict `:`
    type($input) `,` type($scale) `,` type($epsilon)
  }];
}
