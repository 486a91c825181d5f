// The activation functions. UpOps.td includes this.

// An attribute with a default, and its syntax.
class Up_Option<dag attribute, string text> {
  dag argument = attribute;
  string format = " (" # text # "^)?";
}
def Up_NanOption : Up_Option<(ins DefaultValuedAttr<Up_NanInput, "::upraise::up::NanInput::Nan">:$nan),
                             "`nan` `as` $nan">;
def Up_PiecesOption : Up_Option<(ins DefaultValuedAttr<Up_Pieces, "::upraise::up::Pieces::None">:$pieces),
                                "`pieces` $pieces">;
def Up_ShiftOption : Up_Option<(ins DefaultValuedAttr<Up_Shift, "::upraise::up::Shift::Maximum">:$shift),
                               "`shift` $shift">;

// Types narrower than f32 compute in f32, and so may have parameters of f32.
class Up_ActivationOp<string mnemonic, list<string> parameters = [], list<Up_Option> options = []>
    : Up_ElementwiseOp<mnemonic, [AllTypesMatch<["input", "result"]>, Up_ComputesWide]> {
  let arguments = !foldl(
      !dag(ins, !listsplat(FloatLike, !add(1, !size(parameters))), !listconcat(["input"], parameters)),
      options, all, option, !con(all, option.argument));
  let results = (outs FloatLike:$result);
  let assemblyFormat = Up_Format<"", !foreach(name, !listconcat(["input"], parameters), "$" # name),
                                 !interleave(!foreach(option, options, option.format), "")>.text;
}

def Up_LeakyReluOp : Up_ActivationOp<"leaky_relu", ["slope"], [Up_NanOption, Up_PiecesOption]> {
  let summary = "max(input, 0) + min(input, 0) * slope";
}
def Up_EluOp : Up_ActivationOp<"elu", ["alpha"], [Up_NanOption]> {
  let summary = "input > 0 ? input : (exp(input) - 1) * alpha";
}
def Up_SigmoidOp : Up_ActivationOp<"sigmoid"> { let summary = "1 / (1 + exp(-input))"; }
def Up_SiluOp : Up_ActivationOp<"silu"> { let summary = "input * sigmoid(input)"; }
def Up_HardsigmoidOp : Up_ActivationOp<"hardsigmoid", [], [Up_NanOption]> {
  let summary = "clamp(input + 3, 0, 6) / 6";
}
def Up_HardswishOp : Up_ActivationOp<"hardswish", [], [Up_NanOption, Up_PiecesOption]> {
  let summary = "input * hardsigmoid(input)";
}
def Up_SoftplusOp : Up_ActivationOp<"softplus", ["beta", "threshold"], [Up_ShiftOption]> {
  let summary = "input * beta > threshold ? input : log(1 + exp(input * beta)) / beta";
}
def Up_MishOp : Up_ActivationOp<"mish"> { let summary = "input * tanh(log(1 + exp(input)))"; }

def Up_GeluOp : Up_ActivationOp<"gelu"> {
  let summary = "the Gaussian error linear unit, or an approximation of it";
  let arguments = (ins Up_GeluForm:$form, FloatLike:$input);
  let assemblyFormat = Up_Format<"$form", ["$input"]>.text;
}
