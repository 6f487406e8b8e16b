package coverage

import "encoding/binary"

// cursor is the bytes that are still to be read.
type cursor []byte

func (c cursor) from(offset int) cursor { return c[offset:] }

// word reads four bytes, lowest first.
func (c *cursor) word() int {
	word := binary.LittleEndian.Uint32(*c)
	*c = c.from(4)
	return int(word)
}

// number reads a number of varying length.
func (c *cursor) number() int {
	number, length := binary.Uvarint(*c)
	*c = c.from(length)
	return int(number)
}

func (c *cursor) texts() []string {
	texts := make([]string, c.number())
	for i := range texts {
		length := c.number()
		texts[i], *c = string((*c)[:length]), c.from(length)
	}
	return texts
}
