[
    filegroup(
        name = name,
        srcs = ["BUILD"],
        visibility = ["//visibility:public"],
    )
    for name in [
        "coverage_report_generator",
        "lcov_merger",
    ]
]
