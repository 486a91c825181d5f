"""Random DRR files, through mlir-tblgen and through upraise-tblgen."""
