load("//tools/bazel:rules.bzl", "COMMAND_COPTS", "mpisan_library")

package(default_visibility = [
    "//cli:__pkg__",
    "//packaging:__pkg__",
    "//tests:__subpackages__",
])

mpisan_library(
    name = "merge",
    srcs = ["merge.cpp"],
    hdrs = ["merge.h"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/report:record",
        "//tools/libraries:fmt",
    ],
)

mpisan_library(
    name = "report",
    srcs = glob(
        ["*.cpp"],
        exclude = ["merge.cpp"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["merge.h"],
    ),
    copts = COMMAND_COPTS,
    deps = [
        ":merge",
        "//cli/explain",
        "//cli/installation",
        "//sanitizer/base",
        "//sanitizer/options",
        "//sanitizer/report:record",
        "//tools/libraries:fmt",
    ],
)

filegroup(
    name = "page",
    srcs = [
        "report.css",
        "report.html",
        "report.js",
    ],
)
