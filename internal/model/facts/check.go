package facts

import (
	"fmt"
	"slices"
)

// Check refuses a verdict that this release does not know.
func (v Verdict) Check() error {
	return oneOf("verdict", v, Handled, CatchAll, Ignored, Unhandled, Unknown)
}

// Check refuses a condition that could not be evaluated. It does not look at the operands.
func (c Condition) Check() error {
	switch {
	case c.Op == OpNot && len(c.Of) != 1, c.Op == OpOpaque && c.Why == nil:
		return fmt.Errorf("a condition %q lacks its operand", c.Op)
	case c.Op == OpAll, c.Op == OpAny, c.Op == OpNot, c.Op == OpOpaque:
		return nil
	}
	for _, e := range c.Subject.Edits {
		if err := oneOf("edit", e.Op, EditLower, EditUpper, EditTrimPrefix, EditTrimSuffix,
			EditReplace, EditWord, EditFromWord, EditToWord, EditCount, EditSkip, EditOr); err != nil {
			return err
		}
	}
	if err := oneOf("condition", c.Op, OpEquals, OpPrefix, OpSuffix, OpContains, OpTopic, OpGlob, OpRegexp, OpAtLeast); err != nil {
		return err
	}
	return oneOf("part of a message", c.Subject.Field, FieldKey, FieldExchange, FieldType, FieldHeader, FieldBody, FieldClass, FieldBus)
}

func oneOf[T ~string](what string, value T, known ...T) error {
	if slices.Contains(known, value) {
		return nil
	}
	return fmt.Errorf("%q is no %s that this evcatalog knows", value, what)
}

// Check refuses a meaning that this release does not know.
func (m Meaning) Check() error { return oneOf("meaning", m, MeansKey, MeansExchange, MeansOther) }

// Check refuses a directive that this release does not know.
func (k DirectiveKind) Check() error {
	return oneOf("directive", k, DirectivePublishes, DirectiveHandles, DirectiveIgnore)
}
