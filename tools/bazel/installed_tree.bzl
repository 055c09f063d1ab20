"""Lays files out as they are installed, for tests, `make install` and packages alike."""

def _installed_tree(ctx):
    outputs = []
    for target, destination in ctx.attr.files.items():
        for source in target.files.to_list():
            path = destination + source.basename if destination.endswith("/") else destination
            outputs.append(ctx.actions.declare_file(ctx.label.name + "/" + path))

            # A copy and not a link: the command finds the rest from its own real path.
            ctx.actions.run_shell(
                inputs = [source],
                outputs = [outputs[-1]],
                command = 'cp -L "$1" "$2"',
                arguments = [source.path, outputs[-1].path],
                execution_requirements = {"no-cache": ""},
            )
    return DefaultInfo(files = depset(outputs), runfiles = ctx.runfiles(outputs))

installed_tree = rule(
    implementation = _installed_tree,
    attrs = {
        "files": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "Each target's path in the tree, or its folder if that ends in a slash.",
        ),
    },
)
