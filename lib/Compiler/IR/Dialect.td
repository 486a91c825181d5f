// The dialect in which the back end writes down what it has decided.

#ifndef UPRAISE_LIB_COMPILER_IR_DIALECT_TD
#define UPRAISE_LIB_COMPILER_IR_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def Cpu_Dialect : Dialect {
  let name = "cpu";
  let cppNamespace = "::upraise::compiler";
  let summary = "The decisions of Upraise's back end";
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
}

class Cpu_Attr<string name, string attrMnemonic> : AttrDef<Cpu_Dialect, name> {
  let mnemonic = attrMnemonic;
}

#endif // UPRAISE_LIB_COMPILER_IR_DIALECT_TD
