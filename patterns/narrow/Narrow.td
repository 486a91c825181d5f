// The rules of the stage `narrow`.

include "narrow/Widen.td"
include "narrow/Roles.td"
include "narrow/Products.td"
include "narrow/Pools.td"

def : Header<"IR/Cpu.h">;
def : FirstRuleWins;
