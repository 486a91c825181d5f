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
class Up_CurveOp<string mnemonic, list<string> parameters, list<Up_Option> options, list<Trait> traits = []>
    : Up_ElementwiseOp<mnemonic, [AllTypesMatch<["input", "result"]>, Up_ComputesWide] # traits> {
  let arguments = !foldl(
      !dag(ins, !listsplat(FloatLike, !add(1, !size(parameters))), !listconcat(["input"], parameters)),
      options, all, option, !con(all, option.argument));
  let results = (outs FloatLike:$result);
  let assemblyFormat = Up_Format<"", !foreach(name, !listconcat(["input"], parameters), "$" # name),
                                 !interleave(!foreach(option, options, option.format), "")>.text;
}

class Up_TranscendentalOp<string mnemonic, list<string> parameters = [], list<Up_Option> options = []>
    : Up_CurveOp<mnemonic, parameters, options, [Upraise_Costly]>;

def Up_LeakyReluOp : Up_CurveOp<"leaky_relu", ["slope"], [Up_NanOption, Up_PiecesOption]> {
  let summary = "max(input, 0) + min(input, 0) * slope";
}
def Up_EluOp : Up_TranscendentalOp<"elu", ["alpha"], [Up_NanOption]> {
  let summary = "input > 0 ? input : (exp(input) - 1) * alpha";
}
def Up_SigmoidOp : Up_TranscendentalOp<"sigmoid"> { let summary = "1 / (1 + exp(-input))"; }
def Up_SiluOp : Up_TranscendentalOp<"silu"> { let summary = "input * sigmoid(input)"; }
def Up_HardsigmoidOp : Up_CurveOp<"hardsigmoid", [], [Up_NanOption]> {
  let summary = "clamp(input + 3, 0, 6) / 6";
}
def Up_HardswishOp : Up_CurveOp<"hardswish", [], [Up_NanOption, Up_PiecesOption]> {
  let summary = "input * hardsigmoid(input)";
}
def Up_SoftplusOp : Up_TranscendentalOp<"softplus", ["beta", "threshold"], [Up_ShiftOption]> {
  let summary = "input * beta > threshold ? input : log(1 + exp(input * beta)) / beta";
}
def Up_MishOp : Up_TranscendentalOp<"mish"> { let summary = "input * tanh(log(1 + exp(input)))"; }

def Up_GeluOp : Up_TranscendentalOp<"gelu"> {
  let summary = "the Gaussian error linear unit, or an approximation of it";
  let arguments = (ins Up_GeluForm:$form, FloatLike:$input);
  let assemblyFormat = Up_Format<"$form", ["$input"]>.text;
}
