load("//tools/bazel:rules.bzl", "VERSION", "mpisan_binary", "mpisan_library")

package(default_visibility = [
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
        "installation.cpp",
        "memcheck_relay.cpp",
        "program.cpp",
        "run.cpp",
        "valgrind.cpp",
    ],
    hdrs = [
        "compile.h",
        "elf_file.h",
        "installation.h",
        "memcheck_relay.h",
        "program.h",
        "run.h",
        "valgrind.h",
    ],
    deps = [
        ":process",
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
    srcs = ["main.cpp"],
    # Optimising the parser of one command line doubles its compile time.
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    linkopts = [
        "-Wl,--as-needed,-l:libstdc++.a",
        "-static-libgcc",
    ],
    local_defines = ['MPISAN_VERSION=\\"%s\\"' % VERSION],
    deps = [
        ":layout",
        ":starters",
        "//sanitizer/base",
        "//tools/libraries:fmt",
    ],
)
