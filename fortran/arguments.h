#pragma once

#include <mpi.h>

#include <span>
#include <string_view>

#include "sanitizer/transfer/transfer.h"

// What can be told from a Fortran call's arguments, before the library's binding copies them.
namespace mpisan::fortran {

// What an argument is. A function's signature has one of these letters for each but `ierror`.
enum class Letter : char {
  other = '.',
  string = 'c',
  // A buffer that holds `count` of the next `datatype`, unless a `peer` makes it irrelevant.
  buffer = 'b',
  count = 'n',
  datatype = 't',
  peer = 'p',
  status = 's',
  keyval = 'y',  // Of an attribute that is set on the communicator before it.
  // Arrays of `count` entries.
  statuses = 'S',
  requests = 'R',
  indices = 'I',
  datatypes = 'T',
  // Integers of 8 bytes. The capital is a result.
  address = 'a',
  address_result = 'A',
  offset = 'o',
  offset_result = 'O',
  large_count = 'k',
  large_count_result = 'K',
};

struct Arguments {
  std::string_view signature;
  const Address* words;  // One for each letter, and then `ierror`.
  Caller caller;

  Letter letter(std::size_t index) const { return static_cast<Letter>(signature[index]); }
  MPI_Fint integer(std::size_t index) const { return *pointer_to<MPI_Fint>(words[index]); }
};

// For a call without an interface: a forgotten `ierror`, and integers of the wrong kind. Slow.
void check_implicit_interface(const Arguments& arguments);

// Statuses and arrays of handles that are too short. Slow.
void check_lengths(const Arguments& arguments);

// Counts beyond array sections, where buffers come as gfortran's descriptors.
void check_sections(const Arguments& arguments);

}  // namespace mpisan::fortran
