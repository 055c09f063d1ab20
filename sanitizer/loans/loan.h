#pragma once

#include <boost/intrusive/set_hook.hpp>
#include <memory>

#include "sanitizer/shadow/shadow.h"
#include "sanitizer/transfer/transfer.h"

namespace mpisan {

// What is lent, and to whom.
struct LoanTerms {
  enum class Use : std::uint8_t {
    read,     // A pending send: the program may load but not store.
    written,  // A pending receive: it may do neither.
    kept,     // A window or an attached buffer: it may do both, but the memory must stay.
  };

  Region region;
  TypemapPtr typemap;  // The datatype may be freed meanwhile.
  Origin origin;
  const char* argument = "";
  Use use = Use::read;
  bool is_data = true;       // Not an array of counts or displacements.
  bool may_be_idle = false;  // Its holder says whether the memory is missed once it has gone.
};

// The activation of the function whose frame holds a lent variable.
struct OwningFrame {
  Address top = 0;  // Where its caller's frame begins. 0 if the loan is not known to be in one.
  Site called_from;

  bool operator==(const OwningFrame&) const = default;
};

struct Loan
    : boost::intrusive::set_base_hook<boost::intrusive::optimize_size<true>,
                                      boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  Range span;  // Beside the tree's links, so that a search reads one cache line of each loan.
  LoanTerms terms;
  OwningFrame frame;
  std::uint64_t checksum = 0;
  std::unique_ptr<TagRecord> tag;
  Loan* next = nullptr;          // Of the same operation.
  std::uint32_t pieces = 1;      // Equal parts that were lent one by one, each with its checksum.
  std::int32_t unsorted_at = 0;  // For the index.
  bool is_on_stack = false;
  bool is_tagged = false;
  bool was_violated = false;  // And reported, so its checksum need not be.
  bool is_void = false;       // Its memory has gone, and it has left the index.

  Access access() const { return terms.use == LoanTerms::Use::read ? Access::read : Access::write; }
};

}  // namespace mpisan
