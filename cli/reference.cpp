#include "cli/reference.h"

#include <fmt/core.h>

#include "cli/explain/explain.h"
#include "cli/installation/installation.h"
#include "cli/process.h"
#include "cli/report/report.h"
#include "sanitizer/options/options.h"

namespace mpisan {
namespace {

std::string man_entry(std::string_view term, std::string_view text) {
  std::string entry;
  for (const char letter : fmt::format(".TP\n.B {}\n{}\n", term, text)) {
    entry += letter == '-' ? "\\-" : std::string(1, letter);
  }
  return entry;
}

}  // namespace

std::string man_page(const std::vector<CommandHelp>& commands) {
  std::string page = R"(.TH MPISAN 1 "" "mpisan )" MPISAN_VERSION R"("
.SH NAME
mpisan \- a memory sanitizer for MPI programs in C, C++ and Fortran
.SH SYNOPSIS
.nf
mpisan compile mpicc \-g app.c \-o app && mpirun \-n 4 ./app
mpirun \-n 4 mpisan run ./app
mpirun \-n 4 mpisan valgrind ./app
.fi
.SH DESCRIPTION
mpisan checks each MPI call against the memory that it reads and writes, and prints what is wrong,
where, and how to mend it. Build with \-g, so that reports can name lines and variables.
.SH COMMANDS
)";
  for (const CommandHelp& command : commands) {
    page += man_entry(command.name + command.operands, command.purpose + '.') + ".RS\n";
    for (const auto& [name, meaning] : command.flags) page += man_entry(name, meaning + '.');
    page += ".RE\n";
  }
  page += ".SH ENVIRONMENT\nMPISAN_OPTIONS holds settings as name=value:name=value.\n";
  for (const OptionHelp& option : option_help()) {
    page += man_entry(option.name, fmt::format("{} It takes {}.", option.meaning, option.usage()));
  }
  page += ".SH KINDS OF FINDING\n";
  for (const Explanation& entry : explanations()) {
    page += man_entry(name_of(entry.kind), entry.meaning);
  }
  return page + R"(.SH EXIT STATUS
66 after an error in the program, 1 if mpisan cannot do what it was asked, and otherwise the
program's own.
.SH SEE ALSO
.BR mpirun (1),
.BR valgrind (1),
and the manual in share/doc/mpisan.
)";
}

std::string bash_completion(const std::vector<CommandHelp>& commands) {
  Arguments names;
  std::string flag_cases;
  for (const CommandHelp& command : commands) {
    names.push_back(command.name);
    Arguments flags{"--help"};
    for (const CommandHelp::Flag& flag : command.flags) flags.push_back(flag.name);
    flag_cases += fmt::format("    {}/*/-*) words='{}' ;;\n", command.name, command_line(flags));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_mpisan() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  local command=${{COMP_WORDS[1]}}
  ((COMP_CWORD > 1)) || command=
  case $command/$previous/$current in
    /*) words='{} --help --version' ;;
    */--format/*) words='{}' ;;
    */--mpi/*) words='{}' ;;
{}    explain/*) words='{}' ;;
    compile/compile/mpi*) words=$(compgen -c -- "$current") ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _mpisan mpisan
)sh",
                     command_line(names), command_line(report_formats()),
                     command_line(mpi_families), flag_cases,
                     command_line({kind_names.begin(), kind_names.end()}));
}

std::string kinds_page() {
  std::string page = R"(# Kinds of finding

An **error** breaks the MPI standard or the language, and makes the process exit with 66. A
**warning** is legal but fragile, or almost surely unintended, and leaves the exit status alone.

`mpisan explain KIND` adds the rule, a wrong program and a right one.
`mpisan reference kinds` writes this page.

| Kind | Meaning | Section of the MPI standard |
|---|---|---|
)";
  for (const Explanation& entry : explanations()) {
    page += fmt::format("| `{}` | {} | {} |\n", name_of(entry.kind), entry.meaning, entry.section);
  }
  return page;
}

std::string options_page() {
  std::string page = R"(# Options

Settings go in `MPISAN_OPTIONS`, with colons between them. Quote a value that has a colon in it.

```
MPISAN_OPTIONS=halt_on_error=1:disable=handle-leak,potential-deadlock mpirun -n 4 ./app
```

Where the launcher passes no environment on, give them to the command:
`srun mpisan run --options report_dir=findings ./app`. A mistyped name or value stops the program at
its start, with the nearest name. `mpisan reference options` writes this page.

| Option | Takes | Meaning |
|---|---|---|
)";
  for (const OptionHelp& option : option_help()) {
    page += fmt::format("| `{}` | {} | {} |\n", option.name, option.usage(), option.meaning);
  }
  return page;
}

}  // namespace mpisan
