// The element view, compiled once.

#include "upraise/Match/detail/define/ElementView.h"
