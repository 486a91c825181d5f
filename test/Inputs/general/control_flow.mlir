// A call, a loop, and a tensor whose size depends on the data.
func.func private @halved(%x: tensor<6xf32>) -> tensor<6xf32> {
  %half = arith.constant dense<0.5> : tensor<6xf32>
  %r = arith.mulf %x, %half : tensor<6xf32>
  return %r : tensor<6xf32>
}

func.func @main(%x: tensor<6xf32>, %n: tensor<i8>) -> (tensor<6xf32>, tensor<12xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %byte = tensor.extract %n[] : tensor<i8>
  %any = arith.index_castui %byte : i8 to index
  %few = arith.remui %any, %c5 : index
  %count = arith.addi %few, %c1 : index
  %small = scf.for %i = %c0 to %count step %c1 iter_args(%y = %x) -> tensor<6xf32> {
    %next = func.call @halved(%y) : (tensor<6xf32>) -> tensor<6xf32>
    scf.yield %next : tensor<6xf32>
  }
  %head = tensor.extract_slice %small[0] [%count] [1] : tensor<6xf32> to tensor<?xf32>
  %between = math.sin %x : tensor<6xf32>
  %negated = arith.negf %head : tensor<?xf32>
  %mixed = tensor.insert_slice %negated into %between[0] [%count] [1] : tensor<?xf32> into tensor<6xf32>
  %both = tensor.concat dim(0) %mixed, %x : (tensor<6xf32>, tensor<6xf32>) -> tensor<12xf32>
  return %mixed, %both : tensor<6xf32>, tensor<12xf32>
}
