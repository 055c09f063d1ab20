#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "cli/explain/explain.h"
#include "cli/installation/installation.h"
#include "cli/report/drawings.h"
#include "cli/report/formats.h"
#include "cli/report/markup.h"
#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

constexpr std::size_t largest_source = std::size_t{16} << 20;

// The source files that findings name, each read once.
class Sources {
 public:
  std::string lines_around(const CodePlace& place) {
    constexpr int context = 4;
    constexpr std::size_t widest = 240;
    const std::vector<std::string>& lines = lines_of(place.file);
    if (place.line < 1 || place.line > std::ssize(lines)) {
      return R"(<p class="absent">The source is not at hand.</p>)";
    }
    std::string html;
    const int last = std::min<int>(place.line + context, static_cast<int>(lines.size()));
    for (int number = std::max(place.line - context, 1); number <= last; ++number) {
      html += fmt::format(R"(<span class="line{}" data-number="{}">{}</span>)",
                          number == place.line ? " marked" : "", number,
                          escaped(lines[number - 1].substr(0, widest)));
    }
    return R"(<pre class="source">)" + html + "</pre>";
  }

 private:
  const std::vector<std::string>& lines_of(const std::string& path) {
    const auto [file, is_new] = files_.try_emplace(path);
    std::error_code error;
    // Only a regular file has a size.
    if (is_new && std::filesystem::file_size(path, error) <= largest_source) {
      try {
        const std::string text = read_file(path, largest_source);
        const auto lines = split(without_byte_order_mark(text), '\n');
        file->second.assign(lines.begin(), lines.end() - (lines.back().empty() ? 1 : 0));
      } catch (const std::invalid_argument&) {
        // The finding is shown without it.
      }
    }
    return file->second;
  }

  std::map<std::string, std::vector<std::string>> files_;
};

std::string file_of(const Record& record) {
  if (record.stack.empty()) return "";
  return record.stack[0].file.empty() ? record.stack[0].module : record.stack[0].file;
}

std::string note_html(const RecordNote& note) {
  const std::string drawing =
      byte_map_svg(note.drawing.byte_map) + wait_graph_svg(note.drawing.waits);
  if (note.label.empty()) {
    return fmt::format(R"(<dd class="picture">{}</dd>)",
                       drawing.empty() ? "<pre>" + escaped(note.text) + "</pre>" : drawing);
  }
  return fmt::format("<dt>{}</dt><dd>{}{}</dd>", escaped(note.label), escaped(note.text), drawing);
}

std::string finding_html(const MergedFinding& finding, Sources& sources) {
  const Record& record = finding.record;
  std::string runs;
  for (const auto [first, last] : finding.ranks.runs()) runs += fmt::format("{}-{} ", first, last);
  std::string notes;
  for (const RecordNote& note : record.notes) notes += note_html(note);
  std::string frames;
  for (const CodePlace& place : record.stack) {
    frames += fmt::format(
        R"(<details{}><summary><code>{}</code> at <span title="{}">{}</span></summary>{}</details>)",
        frames.empty() ? " open" : "", escaped(place.function), escaped(place.file),
        escaped(short_location(place)), sources.lines_around(place));
  }
  return fmt::format(
      R"(<article class="{severity}" data-kind="{kind}" data-file="{file}" data-ranks="{runs}">
<p class="tags"><b>{severity}</b> <abbr title="{meaning}">{kind}</abbr> <span>{ranks}</span></p>
<h2>{headline}</h2>
{frames}
<dl>{notes}</dl>
</article>
)",
      fmt::arg("severity", severity_name(record)), fmt::arg("kind", name_of(record.kind)),
      fmt::arg("file", escaped(file_of(record))), fmt::arg("runs", trimmed(runs)),
      fmt::arg("meaning", escaped(explanation_of(record.kind).meaning)),
      fmt::arg("ranks", finding.ranks.text()), fmt::arg("headline", escaped(record.headline)),
      fmt::arg("frames", frames), fmt::arg("notes", notes));
}

std::string choices(const std::set<std::string>& values) {
  std::string html = R"(<option value="">all</option>)";
  for (const std::string& value : values) {
    if (!value.empty()) html += fmt::format(R"(<option value="{0}">{0}</option>)", escaped(value));
  }
  return html;
}

}  // namespace

std::string html_document(const JobFindings& job) {
  Sources sources;
  std::set<std::string> kinds;
  std::set<std::string> files;
  std::string findings;
  for (const std::string& notice : job.notices) {
    findings += fmt::format(R"(<p class="notice">{}</p>)", escaped(notice));
  }
  for (const MergedFinding& finding : job.findings) {
    kinds.emplace(name_of(finding.record.kind));
    files.insert(file_of(finding.record));
    findings += finding_html(finding, sources);
  }
  const auto part = [](const char* name) {
    return read_file(installed_file(name), largest_source);
  };
  return fmt::format(fmt::runtime(part("report.html")), fmt::arg("style", part("report.css")),
                     fmt::arg("script", part("report.js")), fmt::arg("tally", job.tally()),
                     fmt::arg("kinds", choices(kinds)), fmt::arg("files", choices(files)),
                     fmt::arg("findings", findings));
}

}  // namespace mpisan
