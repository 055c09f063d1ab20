#include "sanitizer/report/record_json.h"

#include <fmt/core.h>

#include <climits>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

namespace mpisan {
namespace {

void check_version(std::int64_t version) {
  if (version > findings_version) {
    throw NewerFindingsFormat(fmt::format(
        "it has version {} of the findings format, and this mpisan reads up to version {}", version,
        findings_version));
  }
}

// Collects the fields that identify a record, and stops the parser when it has them all.
class KeyReader : public nlohmann::json_sax<Json> {
 public:
  std::optional<std::int64_t> version, rank;
  std::optional<std::string> kind, severity, location;

  bool incomplete() const { return !(version && rank && kind && severity && location); }

  bool key(std::string& name) override {
    field_ = depth_ == 1 ? name : "";
    return true;
  }
  bool number_integer(std::int64_t value) override {
    if (field_ == "version") version = value;
    if (field_ == "rank" && value >= -1 && value <= INT_MAX) rank = value;
    return incomplete();
  }
  bool number_unsigned(std::uint64_t value) override {
    return number_integer(static_cast<std::int64_t>(std::min<std::uint64_t>(value, INT64_MAX)));
  }
  bool string(std::string& value) override {
    if (field_ == "kind") kind = value;
    if (field_ == "severity") severity = value;
    if (field_ == "location") location = value;
    return incomplete();
  }
  bool start_object(std::size_t /*size*/) override { return ++depth_ <= deepest; }
  bool end_object() override { return --depth_ > 0; }
  bool start_array(std::size_t size) override { return start_object(size); }
  bool end_array() override { return end_object(); }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return true; }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

  static constexpr int deepest = 16;

 private:
  std::string field_;
  int depth_ = 0;
};

Json json_of_note(const RecordNote& note) {
  Json json{{"label", note.label}, {"text", note.text}};
  const ByteMap& map = note.drawing.byte_map;
  for (const ByteMap::Row& row : map.rows) {
    Json spans = Json::array();
    for (const auto& [bytes, name] : row.spans) {
      spans.push_back({{"begin", bytes.begin}, {"end", bytes.end}, {"name", name}});
    }
    json["byte_rows"].push_back({{"label", row.label}, {"spans", spans}});
  }
  if (!map.rows.empty()) json["bad_bytes"] = {{"begin", map.bad.begin}, {"end", map.bad.end}};
  for (const Wait& wait : note.drawing.waits) {
    json["waits"].push_back({{"rank", wait.rank}, {"for", wait.for_rank}, {"call", wait.call}});
  }
  return json;
}

// The library would cast any number to the type, whether it fits or not.
template <class Integer>
Integer integer_at(const Json& json, const char* field) {
  const Json& number = json.at(field);
  const bool fits =
      number.is_number_unsigned()
          ? std::in_range<Integer>(number.get<std::uint64_t>())
          : number.is_number_integer() && std::in_range<Integer>(number.get<std::int64_t>());
  if (!fits) throw std::invalid_argument(fmt::format("its '{}' is no integer in range", field));
  return number;
}

Range range_from(const Json& json) {
  return {integer_at<Address>(json, "begin"), integer_at<Address>(json, "end")};
}

RecordNote note_from(const Json& json) {
  RecordNote note{json.at("label"), json.at("text")};
  ByteMap& map = note.drawing.byte_map;
  for (const Json& row : json.value("byte_rows", Json())) {
    map.rows.push_back({row.at("label"), {}});
    for (const Json& span : row.at("spans")) {
      map.rows.back().spans.push_back({range_from(span), span.at("name")});
    }
  }
  if (!map.rows.empty()) map.bad = range_from(json.at("bad_bytes"));
  for (const Json& wait : json.value("waits", Json())) {
    note.drawing.waits.push_back(
        {integer_at<int>(wait, "rank"), integer_at<int>(wait, "for"), wait.at("call")});
  }
  return note;
}

Record record_from(const Json& json) {
  check_version(integer_at<std::int64_t>(json, "version"));
  Record record{.kind = kind_named(json.at("kind").get<std::string>()),
                .is_error = json.at("severity") != "warning",
                .rank = integer_at<int>(json, "rank"),
                .headline = json.at("headline")};
  for (const Json& place : json.at("stack")) {
    record.stack.push_back({place.at("function"), place.at("file"), integer_at<int>(place, "line"),
                            place.at("module"), integer_at<Offset>(place, "offset")});
  }
  for (const Json& note : json.at("notes")) record.notes.push_back(note_from(note));
  return record;
}

}  // namespace

Json json_of(const Record& record) {
  Json json;
  json["version"] = findings_version;
  json["rank"] = record.rank;
  json["kind"] = name_of(record.kind);
  json["severity"] = severity_name(record);
  json["location"] = full_location(record);
  json["headline"] = record.headline;
  json["stack"] = Json::array();
  for (const CodePlace& place : record.stack) {
    json["stack"].push_back({{"function", place.function},
                             {"file", place.file},
                             {"line", place.line},
                             {"module", place.module},
                             {"offset", place.module_offset}});
  }
  json["notes"] = Json::array();
  for (const RecordNote& note : record.notes) json["notes"].push_back(json_of_note(note));
  return json;
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string to_json_line(const Record& record) { return json_text(json_of(record)); }

Record from_json_line(std::string_view line) {
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    if (depth > KeyReader::deepest) throw std::invalid_argument("it is nested too deeply");
    return true;
  };
  try {
    return record_from(Json::parse(line.begin(), line.end(), limit_depth));
  } catch (const Json::exception& error) {
    throw std::invalid_argument(error.what());
  }
}

RecordKey key_of_json_line(std::string_view line) {
  KeyReader reader;
  Json::sax_parse(line.begin(), line.end(), &reader);
  if (reader.version) check_version(*reader.version);
  if (reader.incomplete()) throw std::invalid_argument("it is not a finding of mpisan's");
  return {identity(*reader.kind, *reader.severity, *reader.location),
          static_cast<int>(*reader.rank)};
}

}  // namespace mpisan
