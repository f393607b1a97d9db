package symfony

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// taggedServices is the type of the object that stands for !tagged_iterator and !tagged_locator until it is injected.
const taggedServices = "tagged services"

// selection says which services to give, and where each has its key.
type selection struct{ tag, indexAttribute, indexMethod string }

func selectionIn(options *interpret.List) selection {
	return selection{text(options.Entry("tag").Value), text(options.Entry("index_by").Value), text(options.Entry("default_index_method").Value)}
}

// selectedBy gives the services that an attribute on a parameter asks for, or nil.
func (s *scanner) selectedBy(param *ir.Field) interpret.Value {
	a := param.Annotation("AutowireIterator", "TaggedIterator", "AutowireLocator", "TaggedLocator")
	if a == nil || a.Arg(4, "exclude") != nil {
		return nil
	}
	first := s.Evaluate(param.Class, a.Arg(0, "tag", "services"))
	if listed := interpret.AsList(first); listed != nil { // #[AutowireLocator(['order.paid' => Charge::class])]
		for i, e := range listed.Entries {
			listed.Entries[i].Key, listed.Entries[i].Value = cmp.Or(e.Key, e.Value), s.service(text(e.Value))
		}
		return listed
	}
	return s.tagged(selection{
		text(first), text(s.Evaluate(param.Class, a.Arg(1, "indexAttribute"))), text(s.Evaluate(param.Class, a.Arg(2, "defaultIndexMethod"))),
	})
}

// tagged gives the services that have a tag, in no known order, or nil. The list is open where code may tag more.
func (s *scanner) tagged(wanted selection) interpret.Value {
	found := &interpret.List{}
	for _, class := range s.Classes {
		if !class.Instantiable() {
			continue
		}
		for _, tag := range s.tagsOn(class, wanted.tag) {
			key := s.indexOf(class, tag, wanted)
			if !s.leftOut(class) && found.Entry(text(key)).Value == nil {
				found.Entries = append(found.Entries, interpret.Entry{Key: key, Value: s.Instance(class), At: class.At})
			}
		}
	}
	if len(found.Entries) == 0 {
		return nil
	}
	found.Open = s.Graph.Calls("addTag") || s.loadsMoreServices() || !s.unreadTags.IsZero()
	return found
}

// indexOf gives a service's key: from its tag, a static method or #[AsTaggedItem], or else its ID.
func (s *scanner) indexOf(class *ir.Class, tag *interpret.List, wanted selection) interpret.Value {
	if key := tag.Entry(wanted.indexAttribute).Value; key != nil {
		return key
	}
	if method := cmp.Or(wanted.indexMethod, "getDefault"+plain(wanted.indexAttribute)+"Name"); s.Method(class, method) != nil {
		return s.Send(&interpret.Static{Type: ir.Type{Name: class.Name}}, method)
	}
	return cmp.Or[interpret.Value](s.Evaluate(class, class.Annotation("AsTaggedItem").Arg(0, "index")), interpret.Literal(class.Name))
}

// tagsOn gives the attributes of each tag of one name that a class has, however it got it.
func (s *scanner) tagsOn(class *ir.Class, name string) (tags []*interpret.List) {
	for _, definition := range s.definitions(class) {
		tags = append(tags, tagsNamed(name, child(definition, "tags"))...)
	}
	for _, above := range s.Lineage(class) {
		for _, a := range above.Annotations {
			if a.Type.Short() == "AutoconfigureTag" && cmp.Or(text(s.Evaluate(above, a.Arg(0, "name"))), above.Name) == name {
				tags = append(tags, interpret.AsList(s.Evaluate(above, a.Arg(1, "attributes"))))
			} else if a.Type.Short() == "Autoconfigure" {
				tags = append(tags, tagsNamed(name, interpret.AsList(s.Evaluate(above, a.Arg(0, "tags"))))...)
			}
		}
	}
	// A bare tag from an interface adds nothing to one that has attributes.
	if withAttributes := slices.DeleteFunc(slices.Clone(tags), func(tag *interpret.List) bool { return tag == nil }); len(withAttributes) > 0 {
		return withAttributes
	}
	return tags
}

// locatorMethod models a service locator, which is the list of its services. It gives nil for any other call.
func (s *scanner) locatorMethod(c *interpret.Call) interpret.Value {
	if interpret.AsList(c.Receiver) == nil || len(c.Args) != 1 || c.Name != "has" && c.Name != "get" {
		return nil
	}
	return s.Each(s.Index(c.Receiver, c.Args[0]), func(service interpret.Value) interpret.Value {
		_, unknown := service.(*interpret.Unknown)
		switch {
		case c.Name == "has" && !unknown:
			return interpret.BoolOf(!interpret.Absent(service))
		case interpret.Absent(service):
			s.Refuse("the locator has no such service")
			s.Fail()
		}
		return service
	})
}
