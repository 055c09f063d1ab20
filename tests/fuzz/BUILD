load("//tools/bazel:rules.bzl", "mpisan_fuzzer")

# make fuzz

mpisan_fuzzer(
    name = "options",
    deps = ["//sanitizer/options"],
)

mpisan_fuzzer(
    name = "suppressions",
    deps = ["//sanitizer/report:record"],
)

mpisan_fuzzer(
    name = "findings",
    deps = [
        "//cli/report",
        "//sanitizer/report:record",
    ],
)
