load("//tools/bazel:rules.bzl", "mpisan_library")

package(default_visibility = ["//sanitizer:users"])

# Findings as values, and their written forms: shared with `mpisan report`.
mpisan_library(
    name = "record",
    srcs = [
        "rank_set.cpp",
        "record.cpp",
        "record_json.cpp",
        "suppressions.cpp",
        "text_report.cpp",
    ],
    hdrs = [
        "finding.h",
        "rank_set.h",
        "record.h",
        "record_json.h",
        "suppressions.h",
        "text_report.h",
    ],
    deps = [
        "//sanitizer/base",
        "//sanitizer/kinds",
        "//tools/libraries:fmt",
    ],
)

mpisan_library(
    name = "report",
    srcs = [
        "node_claims.cpp",
        "reporter.cpp",
        "resolve.cpp",
    ],
    hdrs = [
        "node_claims.h",
        "pause.h",
        "reporter.h",
        "resolve.h",
        "seen_sites.h",
    ],
    deps = [
        ":record",
        "//sanitizer/base",
        "//sanitizer/debuginfo",
        "//sanitizer/options",
        "//tools/libraries:fmt",
    ],
)
