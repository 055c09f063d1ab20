#include "cli/report/drawings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "cli/report/markup.h"

namespace mpisan {
namespace {

constexpr double letter_width = 7.3;

std::string text_at(double x, double y, std::string_view style, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y, style,
                     escaped(text));
}

std::string box(double left, double top, double width, double height, std::string_view style,
                std::string_view title) {
  return fmt::format(
      R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" class="{}"><title>{}</title></rect>)",
      left, top, std::max(width, 1.0), height, style, escaped(title));
}

std::string svg(std::string_view style, std::string_view label, double width, double height,
                std::string_view body) {
  return fmt::format(
      R"(<svg class="{0}" role="img" aria-label="{1}" viewBox="0 0 {2:.0f} {3:.0f}" width="{2:.0f}">{4}</svg>)",
      style, label, width, height, body);
}

std::string bytes_text(Range bytes) {
  return fmt::format("bytes {} to {}", bytes.begin, bytes.end - (bytes.empty() ? 0 : 1));
}

// The span's tooltip has the whole name.
std::string shortened(std::string_view name, double room) {
  const auto fitting = static_cast<std::size_t>(std::max(room, 0.0) / letter_width);
  if (name.size() > fitting && name.starts_with("MPI_")) name.remove_prefix(4);
  if (name.size() <= fitting) return std::string(name);
  return fitting < 2 ? "" : std::string(name.substr(0, fitting - 1)) + "\u2026";
}

struct Point {
  double x, y;
};

}  // namespace

std::string byte_map_svg(const ByteMap& map) {
  constexpr double left = 90;
  constexpr double width = 780;
  constexpr double top = 24;
  constexpr double row_height = 34;
  std::set<Offset> edges;
  for (const ByteMap::Row& row : map.rows) {
    for (const ByteMap::Span& span : row.spans) edges.insert({span.bytes.begin, span.bytes.end});
  }
  if (edges.size() < 2) return "";
  if (!map.bad.empty()) edges.insert({map.bad.begin, map.bad.end});
  const auto first = static_cast<double>(*edges.begin());
  const double scale = width / std::max(static_cast<double>(*edges.rbegin()) - first, 1.0);
  const auto x_of = [&](Offset at) { return left + (static_cast<double>(at) - first) * scale; };

  std::string body;
  double free_from = 0;
  for (const Offset edge : edges) {
    const std::string number = std::to_string(edge);
    const double half = letter_width * static_cast<double>(number.size() + 1) / 2;
    if (x_of(edge) - half < free_from) continue;
    body += text_at(x_of(edge), top - 8, "offset", number);
    free_from = x_of(edge) + half;
  }
  double y = top;
  for (const ByteMap::Row& row : map.rows) {
    body += text_at(0, y + 19, "row", row.label);
    for (const auto& [bytes, name] : row.spans) {
      const double room = x_of(bytes.end) - x_of(bytes.begin);
      body += box(x_of(bytes.begin), y, room, row_height - 6, "span",
                  fmt::format("{}: {}", name, bytes_text(bytes)));
      body += text_at(x_of(bytes.begin) + room / 2, y + 19, "name", shortened(name, room));
    }
    y += row_height;
  }
  if (!map.bad.empty()) {
    const double room = x_of(map.bad.end) - x_of(map.bad.begin);
    body += box(x_of(map.bad.begin), top - 3, room, y - top, "bad", bytes_text(map.bad));
    body += text_at(x_of(map.bad.begin) + room / 2, y + 14, "bad", bytes_text(map.bad));
  }
  return svg("byte-map", "Byte map", left + width + 60, y + 22, body);
}

std::string wait_graph_svg(const std::vector<Wait>& waits) {
  constexpr double node_radius = 26;
  constexpr double margin = 230;
  std::map<int, std::string> calls;
  for (const Wait& wait : waits) {
    calls[wait.rank] = wait.call;
    calls.try_emplace(wait.for_rank);
  }
  if (calls.empty()) return "";

  // The ranks stand on a circle, with each one's call on the outside.
  const auto count = static_cast<double>(calls.size());
  const double radius = std::max(80.0, count * node_radius * 0.55);
  const double reach = (calls.size() <= 2 ? 0 : radius) + node_radius + 26;
  std::map<int, Point> centres;
  std::string body;
  for (const auto& [rank, call] : calls) {
    const double angle = std::numbers::pi * (1 + 2 * static_cast<double>(centres.size()) / count);
    const Point out{std::cos(angle), std::sin(angle)};
    const Point centre{margin + radius * (1 + out.x), reach + radius * out.y};
    centres[rank] = centre;
    body +=
        fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", centre.x, centre.y, node_radius);
    body += text_at(centre.x, centre.y + 4, "name", std::to_string(rank));
    body += text_at(centre.x + out.x * (node_radius + 10),
                    centre.y + out.y * (node_radius + 12) + 4, out.x < 0 ? "left" : "right", call);
  }
  for (const Wait& wait : waits) {
    const Point from = centres[wait.rank];
    const Point to = centres[wait.for_rank];
    // Each arrow leaves to one side, so that two ranks that wait for each other show two.
    const double heading = std::atan2(to.y - from.y, to.x - from.x);
    const auto beside = [](Point centre, double angle, double distance) {
      return fmt::format("{:.1f},{:.1f}", centre.x + std::cos(angle) * distance,
                         centre.y + std::sin(angle) * distance);
    };
    const double leave = heading - 0.4;
    const double arrive = wait.rank == wait.for_rank ? 0.4 : heading + std::numbers::pi + 0.4;
    const double bend = node_radius * (wait.rank == wait.for_rank ? 3 : 1.5);
    body += fmt::format(R"svg(<path class="wait" d="M{} C{} {} {}" marker-end="url(#arrow)"/>)svg",
                        beside(from, leave, node_radius), beside(from, leave, bend),
                        beside(to, arrive, bend), beside(to, arrive, node_radius));
  }
  return svg("wait-graph", "Which rank waits for which", 2 * (margin + radius), 2 * reach, body);
}

}  // namespace mpisan
