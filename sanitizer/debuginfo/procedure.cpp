#include "sanitizer/debuginfo/procedure.h"

#include "sanitizer/debuginfo/image.h"
#include "sanitizer/debuginfo/type_reader.h"

namespace mpisan {
namespace {

using Kind = DeclaredType::Kind;
using Passing = Procedure::Parameter::Passing;

// Only gfortran's way to describe dummy arguments is known.
Passing passing_of_dummy(const Die& dummy, Address entry) {
  if (!dummy.unit().text(DW_AT_producer).starts_with("GNU Fortran") || !dummy.type())
    return Passing::unknown;
  if (type_of(dummy.type()).kind == Kind::descriptor) return Passing::descriptor;
  const auto operations = dummy.expression(DW_AT_location, entry).operations;
  if (operations.empty()) return Passing::unknown;
  const unsigned last = operations.back().atom;
  if (last == DW_OP_deref) return Passing::reference;
  if (operations.size() > 1) return Passing::unknown;
  if (last == DW_OP_fbreg || (last >= DW_OP_reg0 && last <= DW_OP_reg31)) return Passing::value;
  return last >= DW_OP_breg0 && last <= DW_OP_breg31 && operations[0].number == 0
             ? Passing::reference
             : Passing::unknown;
}

// An optimised copy of a function may list its parameters in another order than the original.
Die instance_of(const Die& parameter, const Die& function) {
  for (const Die& child : function)
    if (child.tag() == DW_TAG_formal_parameter && child.name() == parameter.name()) return child;
  return parameter;
}

void add_pointee(const Die& variable, Procedure& procedure) {
  const Type& type = type_of(variable.type());
  if (type.kind == Kind::pointer) {
    procedure.pointees.push_back(&type_of(type.die).innermost());
  } else if (type.kind == Kind::descriptor) {
    procedure.pointees.push_back(type.element);
  } else if (variable.tag() == DW_TAG_formal_parameter && procedure.language == Language::fortran) {
    procedure.pointees.push_back(&type.innermost());
  }
}

void add_locals(const Die& scope, Procedure& procedure, int depth) {
  for (const Die& child : scope) {
    if (child.tag() == DW_TAG_variable && !child.name().empty()) add_pointee(child, procedure);
    if (child.tag() == DW_TAG_lexical_block && depth < max_die_depth)
      add_locals(child, procedure, depth + 1);
  }
}

}  // namespace

Procedure procedure_at(Address entry) {
  const Module* module = module_at(entry);
  if (module == nullptr || module->owner != Module::Owner::user) return {};
  const DebuginfoGuard guard;
  const std::vector<Die> scopes = Image::of(*module).scopes_at(entry - module->bias);
  if (scopes.empty()) return {};
  const Die& function = scopes.front();
  const Die original = function.has_own(DW_AT_abstract_origin)
                           ? function.reference(DW_AT_abstract_origin)
                           : function;

  Procedure procedure;
  procedure.language = function.language();
  for (const Die& child : original) {
    if (child.tag() != DW_TAG_formal_parameter) continue;
    if (procedure.parameters.size() < 2) add_pointee(child, procedure);
    procedure.parameters.push_back(
        {std::string(child.name()), &type_of(child.type()),
         procedure.language == Language::fortran
             ? passing_of_dummy(instance_of(child, function), entry - module->bias)
             : Passing::value});
  }
  add_locals(original, procedure, 0);
  return procedure;
}

}  // namespace mpisan
