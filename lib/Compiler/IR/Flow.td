// Loops and branches whose ops are steps of the schedule: as regions in @main, and as jumps after `plan`.

#ifndef UPRAISE_LIB_COMPILER_IR_FLOW_TD
#define UPRAISE_LIB_COMPILER_IR_FLOW_TD

include "IR/Program.td"

//===--- In @main ---===//

class Cpu_RegionOp<string mnemonic> : Op<Cpu_Dialect, "flow." # mnemonic, [RecursiveMemoryEffects, SingleBlock]> {
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let hasRegionVerifier = 1;
}

def Cpu_LoopOp : Cpu_RegionOp<"loop"> {
  let summary = "repeats its body so many times, or while a test holds";
  let description = [{
    Each region takes the number of the trip, as a `tensor<index>`, and then the carried tensors, whose
    sizes never change. The test gives a `tensor<i1>`, and then what the body takes or the loop gives.
  }];
  let arguments = (ins Variadic<AnyRankedTensor>:$inits, OptionalAttr<Cpu_SizeAttr>:$trips);
  let regions = (region AnyRegion:$test, SizedRegion<1>:$work);
  let assemblyFormat = [{
    `(` $inits `)` (`times` $trips^)? (`while` $test^)? `do` $work attr-dict `:` functional-type($inits, $results)
  }];
}

def Cpu_BranchOp : Cpu_RegionOp<"branch"> {
  let summary = "runs one of two regions, which give tensors of the same sizes";
  let arguments = (ins 0DTensorOf<[I1]>:$flag);
  let regions = (region SizedRegion<1>:$then, SizedRegion<1>:$otherwise);
  let assemblyFormat = "$flag $then `else` $otherwise attr-dict `:` functional-type($flag, $results)";
}

def Cpu_GiveOp : Op<Cpu_Dialect, "flow.give", [Pure, Terminator, ParentOneOf<["LoopOp", "BranchOp"]>]> {
  let summary = "ends a region of a loop or a branch";
  let arguments = (ins Variadic<AnyRankedTensor>:$tensors);
  let assemblyFormat = "attr-dict ($tensors^ `:` type($tensors))?";
}

//===--- In a schedule ---===//

def Cpu_CounterOp : Cpu_SchedulePart<"flow.counter"> {
  let summary = "a buffer with the number of a loop's trip";
  let description = "Each thread counts in a copy of its own. While the run pauses, `home` has the number.";
  let arguments = (ins Cpu_BufferType:$home);
  let results = (outs Cpu_BufferType:$result);
  let assemblyFormat = "$home attr-dict";
  let hasVerifier = 1;
}

def Cpu_AlternateOp : Cpu_SchedulePart<"flow.alternate"> {
  let summary = "one buffer in the even trips of a loop, and another in the odd ones";
  let arguments = (ins Cpu_BufferType:$even, Cpu_BufferType:$odd, Cpu_BufferType:$counter);
  let results = (outs Cpu_BufferType:$result);
  let assemblyFormat = "$even `,` $odd `by` $counter attr-dict";
  let hasVerifier = 1;
}

def Cpu_LabelOp : Cpu_SchedulePart<"flow.label"> {
  let summary = "where a jump leads";
  let description = "Coming from the op before sets the counter to 0, and each jump here adds 1.";
  let arguments = (ins I64Attr:$number, Optional<Cpu_BufferType>:$counter);
  let assemblyFormat = "$number (`counts` $counter^)? attr-dict";
  let hasVerifier = 1;
}

def Cpu_JumpOp : Cpu_SchedulePart<"flow.jump"> {
  let summary = "goes on at a label, unless a counter is below a limit or a flag is true";
  let description = "With a flag it is a step, since all threads have to read that before one goes on.";
  let arguments = (ins I64Attr:$label, Optional<Cpu_BufferType>:$tested, OptionalAttr<Cpu_SizeAttr>:$limit);
  let assemblyFormat = "$label (`unless` $tested^)? (`below` $limit^)? attr-dict";
  let hasVerifier = 1;
}

#endif // UPRAISE_LIB_COMPILER_IR_FLOW_TD
