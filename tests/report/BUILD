load("//tools/bazel:rules.bzl", "mpisan_test")

mpisan_test(
    name = "report_test",
    srcs = glob([
        "*.cpp",
        "*.h",
    ]),
    deps = [
        "//cli:process",
        "//cli/report",
        "//sanitizer/options",
        "//sanitizer/report",
        "//sanitizer/report:record",
    ],
)
