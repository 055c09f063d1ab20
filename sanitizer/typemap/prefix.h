#pragma once

#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// These two look at an endless row of copies of `type`, which must hold data. Their time is
// logarithmic in all counts, for each level of nesting.

// The signature of the first `elements` basic elements.
Signature prefix_signature(const Typemap& type, Count elements);

// The type of basic element number `element`, from 0.
const Primitive& primitive_at(const Typemap& type, Count element);

}  // namespace mpisan
