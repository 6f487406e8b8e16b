// Package coverage reads Go's coverage counters in a probe that was built with -cover.
//
// The runtime hands them over only in the formats of its files, which have no public reader.
package coverage

import (
	"bytes"
	"fmt"
	"runtime/coverage"
)

// Block is a run of statements that are reached together.
type Block struct {
	// With its package's import path.
	File       string `json:"file"`
	Function   string `json:"function"`
	FirstLine  int    `json:"first_line"`
	LastLine   int    `json:"last_line"`
	Statements int    `json:"statements"`
}

// Meter names each block by its position in Blocks.
type Meter struct {
	blocks []Block
	// The position of each function's first block, by package and function.
	starts [][]int
	buffer bytes.Buffer
}

const (
	formatVersion = 1
	// The counters are written as variable-length numbers.
	varyingLength = 2
)

func (m *Meter) Blocks() ([]Block, error) {
	if m.blocks != nil {
		return m.blocks, nil
	}
	var written bytes.Buffer
	if err := coverage.WriteMeta(&written); err != nil {
		return nil, err
	}
	file := cursor(written.Bytes())
	header := file.from(4)
	if version := header.word(); version != formatVersion {
		return nil, fmt.Errorf("this Go describes coverage in format %d, and only %d is known", version, formatVersion)
	}
	header, offsets := file.from(16), file.from(56)
	for count := header.word(); count > 0; count-- {
		m.readPackage(file.from(offsets.word()))
		offsets.word() // The upper half of the offset.
	}
	return m.blocks, nil
}

func (m *Meter) readPackage(blob cursor) {
	header := blob.from(40)
	count := header.word()
	table := header.from(4 * count)
	texts, starts := table.texts(), []int{}
	for ; count > 0; count-- {
		in := blob.from(header.word())
		units, function, file := in.number(), texts[in.number()], texts[in.number()]
		starts = append(starts, len(m.blocks))
		for ; units > 0; units-- {
			first, _, last, _, statements := in.number(), in.number(), in.number(), in.number(), in.number()
			m.blocks = append(m.blocks, Block{file, function, first, last, statements})
		}
	}
	m.starts = append(m.starts, starts)
}

// Take returns the blocks that have been reached since it was last called.
func (m *Meter) Take() ([]int, error) {
	if _, err := m.Blocks(); err != nil {
		return nil, err
	}
	m.buffer.Reset()
	if err := coverage.WriteCounters(&m.buffer); err != nil {
		return nil, err
	}
	file := cursor(m.buffer.Bytes())
	if header := file.from(4); header.word() != formatVersion || file[24] != varyingLength {
		return nil, fmt.Errorf("this Go writes coverage counters in an unknown format")
	}
	segment := file.from(32)
	functions, _, texts, arguments := segment.word(), segment.word(), segment.word(), segment.word()
	in, reached := segment.from(texts+arguments), []int{}
	for ; functions > 0; functions-- {
		counters, pkg, function := in.number(), in.number(), in.number()
		for unit := 0; unit < counters; unit++ {
			if in.number() > 0 {
				reached = append(reached, m.starts[pkg][function]+unit)
			}
		}
	}
	return reached, coverage.ClearCounters()
}
