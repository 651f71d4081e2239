package scenario

import "github.com/modelsmith-dev/modelsmith/internal/mtest"

func (d *definition) read(*mtest.File) error { return nil }
