//go:build !linux

package collector

func preferLargePages() {}
