"""Says which parts of a release's protos later releases must keep. docs/testing.md gives the rules."""

from google.protobuf.descriptor_pb2 import EnumDescriptorProto, FileDescriptorSet

# Users' programs call these. Only Kiln's own workers call Workers.
PUBLIC_SERVICES = {".kiln.v1.Jobs", ".kiln.v1.Blobs", ".kiln.v1.Admin"}
# The database holds these, with all that they contain.
STORED_MESSAGES = {".kiln.internal.JobRecord", ".kiln.internal.TaskRecord", ".kiln.v1.TaskResult", ".kiln.v1.Worker"}
# Fields that were withdrawn on purpose. CHANGELOG.md has the upgrade step for each.
RETIRED_FIELDS = {".kiln.v1.StaleFiles.sequence"}


class Protos:
    def __init__(self, descriptors):
        self.types, self.files, self.services = {}, {}, {}
        for file in FileDescriptorSet.FromString(descriptors).file:
            self.add_types(file.name, f".{file.package}", [*file.message_type, *file.enum_type])
            self.services |= {f".{file.package}.{service.name}": service for service in file.service}

    def add_types(self, file, scope, types):
        for each in types:
            name = f"{scope}.{each.name}"
            self.types[name], self.files[name] = each, file
            if not isinstance(each, EnumDescriptorProto):
                self.add_types(file, name, [*each.nested_type, *each.enum_type])

    def fields(self, name):
        return [field for field in self.types[name].field if f"{name}.{field.name}" not in RETIRED_FIELDS]

    def named(self, name, parents=()):
        """Yields all that generated code or JSON may rely on in a type, and in the types that it contains."""
        if name not in self.types or name in parents:
            return
        described = self.types[name]
        yield f"{name} is in {self.files[name]}"
        if isinstance(described, EnumDescriptorProto):
            yield from (f"{name}.{value.name} = {value.number}" for value in described.value)
            return
        for field in self.fields(name):
            oneof = field.HasField("oneof_index") and described.oneof_decl[field.oneof_index].name
            yield (f"{name}.{field.name} = {field.number}: label {field.label}, type {field.type} {field.type_name}, "
                   f"JSON {field.json_name}, oneof {oneof}")
            yield from self.named(field.type_name, (*parents, name))

    def numbered(self, name, path, parents=()):
        """Yields all that stored bytes rely on in a type: numbers and types, by their path of field numbers."""
        if name not in self.types or name in parents:
            return
        if isinstance(self.types[name], EnumDescriptorProto):
            yield from (f"{path} may be {value.number}" for value in self.types[name].value)
            return
        for field in self.fields(name):
            yield f"{path}/{field.number}: label {field.label}, type {field.type}"
            yield from self.numbered(field.type_name, f"{path}/{field.number}", (*parents, name))

    def promises(self):
        for service in PUBLIC_SERVICES & self.services.keys():
            for call in self.services[service].method:
                yield (f"{service}.{call.name}: {call.client_streaming} {call.input_type}, "
                       f"{call.server_streaming} {call.output_type}")
                yield from self.named(call.input_type)
                yield from self.named(call.output_type)
        for name in self.types:
            # A kind's spec, such as BakeJob, travels in an Any, so no field leads to it.
            if name.startswith(".kiln.v1.") and name.endswith("Job"):
                yield from self.named(name)
        for name in STORED_MESSAGES:
            yield from self.numbered(name, name)


def broken_promises(released, current):
    """Takes two serialised FileDescriptorSets, and lists what the first promised and the second lacks."""
    return sorted(set(Protos(released).promises()) - set(Protos(current).promises()))
