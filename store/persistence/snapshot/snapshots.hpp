#pragma once

namespace strandkv::store {

class data_folder;
class library_store;
struct core;

class snapshots {
 public:
  snapshots(core& /*parts*/, data_folder& /*folder*/, library_store* /*libraries*/) {}
};

}  // namespace strandkv::store
