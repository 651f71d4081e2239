package core

// Host is the Name of a Library node whose meaning comes from a language that is lowered to the
// core, such as ATL. Its Value tells that language what to do with the Args.
const Host = "(host)"
