load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "loans",
    srcs = glob(
        [
            "*.cpp",
            "*.h",
        ],
        exclude = [
            "accesses.h",
            "checksum.h",
            "loans.h",
        ],
    ),
    hdrs = [
        "accesses.h",
        "checksum.h",
        "loans.h",
    ],
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/buffer",
        "//sanitizer/debuginfo",
        "//sanitizer/heap",
        "//sanitizer/machine",
        "//sanitizer/process",
        "//sanitizer/report",
        "//sanitizer/shadow",
        "//sanitizer/stack",
        "//sanitizer/transfer",
        "//sanitizer/typemap",
        "//tools/libraries:fmt",
    ],
)

filegroup(
    name = "table_sources",
    srcs = [
        "accesses.cpp",
        "loans.cpp",
    ] + glob(["*.h"]),
    visibility = ["//tests/memory:__pkg__"],
)
