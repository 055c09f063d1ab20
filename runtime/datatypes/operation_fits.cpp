#include <initializer_list>

#include "runtime/datatypes/datatypes.h"

namespace mpisan {
namespace {

constexpr unsigned set_of(std::initializer_list<OperandClass> classes) {
  unsigned set = 0;
  for (const OperandClass member : classes) set |= 1U << static_cast<unsigned>(member);
  return set;
}

// The classes that `op` is defined on, or none if it is not in the standard's table.
unsigned domain_of(MPI_Op op) {
  using enum OperandClass;
  constexpr unsigned integers = set_of({c_integer, fortran_integer, multi_language});
  if (op == MPI_SUM || op == MPI_PROD) return integers | set_of({floating, complex});
  if (op == MPI_MAX || op == MPI_MIN) return integers | set_of({floating});
  // The table omits MPI_AINT and its kin here, but they are C integers to both libraries.
  if (op == MPI_LAND || op == MPI_LOR || op == MPI_LXOR)
    return set_of({c_integer, multi_language, logical});
  if (op == MPI_BAND || op == MPI_BOR || op == MPI_BXOR) return integers | set_of({byte});
  if (op == MPI_MAXLOC || op == MPI_MINLOC) return set_of({pair});
  return 0;
}

bool is_plainly_derived(const DatatypeState& datatype) {
  return !datatype.predefined && datatype.typemap &&
         datatype.typemap->recipe.combiner != Combiner::dup;
}

}  // namespace

bool operation_fits(MPI_Op op, const DatatypeState& datatype, OperationUse use) {
  const unsigned domain = domain_of(op);
  if (domain == 0)
    return use == OperationUse::accumulation || (op != MPI_REPLACE && op != MPI_NO_OP);
  if (use == OperationUse::reduction && is_plainly_derived(datatype)) return false;
  return datatype.operands == OperandClass::unknown || (domain & set_of({datatype.operands})) != 0;
}

}  // namespace mpisan
