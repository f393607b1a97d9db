package golang

import (
	"go/types"
	"reflect"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// withProtobuf adds what the tag of a generated field says, as in `protobuf:"bytes,2,opt,name=order_id,json=orderId,proto3"`.
func withProtobuf(field facts.TypeField, tag reflect.StructTag) facts.TypeField {
	parts := strings.Split(tag.Get("protobuf"), ",")
	if len(parts) < 3 {
		return field
	}
	field.Number, _ = strconv.Atoi(parts[1])
	for _, part := range parts[2:] {
		if name, named := strings.CutPrefix(part, "name="); named {
			field.JSON = name
		}
	}
	return field
}

// oneofFields gives the fields of which a message has one. The generated code has a struct for each, beside the interface that they implement.
func (d payloadDescriber) oneofFields(oneof types.Type) (fields []facts.TypeField) {
	named, ok := oneof.(*types.Named)
	if !ok {
		return nil
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		wrapper, isType := scope.Lookup(name).(*types.TypeName)
		if !isType || !strings.Contains(name, "_") {
			continue
		}
		if marker, _, _ := types.LookupFieldOrMethod(wrapper.Type(), true, wrapper.Pkg(), named.Obj().Name()); marker != nil {
			for _, f := range d.fields(wrapper.Type(), nil) {
				f.Optional, f.Nullable = true, false
				fields = append(fields, f)
			}
		}
	}
	return fields
}
