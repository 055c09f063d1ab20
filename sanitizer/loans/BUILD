load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "avx2_hash",
    srcs = [
        "hash_kernel.cpp",
        "hash_kernel.h",
    ],
    copts = [
        "-mavx2",
        "-DMPISAN_HASH_KERNEL=avx2_hash",
    ],
    tags = ["manual"],
)

mpisan_library(
    name = "loans",
    srcs = glob(
        [
            "*.cpp",
            "*.h",
        ],
        exclude = [
            "checksum.h",
            "loans.h",
        ],
    ),
    hdrs = [
        "checksum.h",
        "loans.h",
    ],
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/buffer",
        "//sanitizer/debuginfo",
        "//sanitizer/heap",
        "//sanitizer/process",
        "//sanitizer/report",
        "//sanitizer/shadow",
        "//sanitizer/stack",
        "//sanitizer/transfer",
        "//sanitizer/typemap",
        "//tools/libraries:fmt",
    ] + select({
        "//tools/bazel:x86_64": [":avx2_hash"],
        "//conditions:default": [],
    }),
)

filegroup(
    name = "table_sources",
    srcs = ["loans.cpp"] + glob(["*.h"]),
    visibility = ["//tests/memory:__pkg__"],
)
