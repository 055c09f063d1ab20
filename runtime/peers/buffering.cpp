#include "runtime/peers/buffering.h"

#include "runtime/peers/sends.h"
#include "runtime/peers/waiting.h"

namespace mpisan::peers {

void await_receive(const Call& call, const Origin& origin, const Sent& sent) {
  constexpr Seconds first_probe = 0.002;
  constexpr Seconds patience = 0.5;
  if (may_have_other_callers() || !has_patience() || is_taken(sent)) return;
  const auto needs = [&](unsigned /*choice*/) { return Needs{need_of(sent, origin)}; };
  const Seconds begin = now();
  const Outcome outcome = wait_until({call, needs, Blockage::Kind::imposed, first_probe, patience},
                                     [&] { return is_taken(sent); });
  if (outcome != Outcome::done)
    stop_watching(origin.site, outcome == Outcome::timed_out ? now() - begin : 0);
}

}  // namespace mpisan::peers
