load("//tools/bazel:rules.bzl", "COMMAND_COPTS", "mpisan_binary", "mpisan_library")

package(default_visibility = [
    "//cli:__subpackages__",
    "//integration:__subpackages__",
    "//packaging:__pkg__",
    "//tests:__subpackages__",
])

mpisan_library(
    name = "process",
    srcs = ["process.cpp"],
    hdrs = ["process.h"],
    deps = [
        "//sanitizer/base",
        "//tools/libraries:fmt",
    ],
)

# The commands that build or start the user's program.
mpisan_library(
    name = "starters",
    srcs = [
        "compile.cpp",
        "elf_file.cpp",
        "memcheck_relay.cpp",
        "program.cpp",
        "run.cpp",
        "valgrind.cpp",
    ],
    hdrs = [
        "compile.h",
        "elf_file.h",
        "memcheck_relay.h",
        "program.h",
        "run.h",
        "valgrind.h",
    ],
    deps = [
        ":process",
        "//cli/installation",
        "//sanitizer/base",
        "//sanitizer/options",
        "//sanitizer/process",
        "//sanitizer/shadow:memcheck_log",
        "//tools/libraries:fmt",
        "//tools/libraries:libdw",
    ],
)

mpisan_library(
    name = "layout",
    srcs = [
        "layout.cpp",
        "layout_plan.cpp",
        "layout_plan.h",
    ],
    hdrs = ["layout.h"],
    deps = [
        ":process",
        ":starters",
        "//sanitizer/base",
        "//sanitizer/debuginfo",
        "//sanitizer/declared",
        "//tools/libraries:fmt",
    ],
)

mpisan_binary(
    name = "mpisan",
    srcs = [
        "doctor.cpp",
        "doctor.h",
        "main.cpp",
        "reference.cpp",
        "reference.h",
    ],
    copts = COMMAND_COPTS,
    deps = [
        ":layout",
        ":starters",
        "//cli/explain",
        "//cli/report",
        "//sanitizer/base",
        "//tools/libraries:fmt",
        "//tools/libraries:portable",
    ],
)
