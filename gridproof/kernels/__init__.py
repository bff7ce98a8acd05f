"""From a kernel to machine code: `compiler` makes it, `fingerprint` names it, `cache` keeps it, `loader` runs it."""
