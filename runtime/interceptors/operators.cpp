// User-defined reduction operations.

#include "runtime/call/forms.h"
#include "runtime/call/intercept.h"

namespace mpisan {

using namespace role;

MPISAN_INTERCEPT_LARGE(Op_create, Roles<Any, Any, New<Operators>>);
MPISAN_INTERCEPT(Op_free, Roles<Freed<Operators>>);
MPISAN_INTERCEPT(Op_commutative, Roles<Valid<Operators>, Out>);

}  // namespace mpisan
