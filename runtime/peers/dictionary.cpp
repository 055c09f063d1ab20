#include "runtime/peers/dictionary.h"

#include <array>

#include "runtime/peers/context.h"
#include "sanitizer/base/fingerprint.h"

namespace mpisan::peers {
namespace {

constexpr int word_bits = 6;

struct Definition {
  static constexpr Topic topic = Topic::description;
  Word word;
};

struct Told {
  std::uint64_t key = 0;
  std::uint64_t gist = 0;
};

struct Dictionary {
  std::array<Told, 1 << word_bits> told{};
  std::array<DescriptionPtr, 1 << word_bits> heard{};
};

std::uint64_t key_of(const Origin& origin, const Typemap* type, std::string_view operation) {
  return fingerprint(origin.site.return_address, address_of(origin.function),
                     address_of(operation.data()), type == nullptr ? 0 : type->id + 1);
}

void on_definition(int from, const Definition& definition, std::string_view tail) {
  state_for<Dictionary>(from).heard[definition.word] =
      std::make_shared<const Description>(Description::decode(tail));
}

// Gives the call's gist.
[[gnu::noinline]] std::uint64_t define(int rank, Word word, const Description& call) {
  channel::send(rank, Definition{word}, call.encode());
  std::uint64_t gist = mix(call.signature.hash, call.size);
  for (const char letter : call.function + call.operation) gist = mix(gist, letter);
  return gist;
}

}  // namespace

Introduction introduce(int rank, const Origin& origin, const Typemap* type,
                       std::string_view operation) {
  const std::uint64_t key = key_of(origin, type, operation);
  const auto word = static_cast<Word>(spread(key, word_bits));
  Told& told = state_for<Dictionary>(rank).told[word];
  if (told.key != key) [[unlikely]]
    told = {key, define(rank, word, Description::of(origin, type, operation))};
  return {told.gist, word};
}

const DescriptionPtr& look_up(int rank, Word word) {
  return state_for<Dictionary>(rank).heard[word];
}

void start_dictionary() { channel::listen<Definition, on_definition>(); }

}  // namespace mpisan::peers
