def py_binary(**_attrs):
    pass

def py_test(**_attrs):
    pass
