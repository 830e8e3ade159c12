#pragma once

namespace strandkv::app {

/// For `options::on_packing`. Defined only where the executable has mimalloc.
void return_memory_eagerly(bool eagerly);

}  // namespace strandkv::app
