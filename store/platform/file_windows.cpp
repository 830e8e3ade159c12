#ifdef _WIN32

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
// This needs windows.h first.
#include <algorithm>
#include <utility>

#include <sddl.h>

#include "store/persistence/files/file_system.hpp"
#include "store/persistence/files/native_file_system.hpp"

namespace strandkv::store {
namespace {

[[noreturn]] void throw_last_error(std::string_view action, const std::string& path) {
  throw file_error{action, path, {static_cast<int>(GetLastError()), std::system_category()}};
}

bool last_error_is_absence() {
  return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
}

std::wstring wide_path(const std::string& path) {
  std::wstring wide(path.size(), L'\0');
  const int size = static_cast<int>(path.size());
  const int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path.data(), size, wide.data(), size);
  if (length == 0) throw_last_error("use the path", path);
  wide.resize(static_cast<std::size_t>(length));
  return wide;
}

std::string narrow_path(std::wstring_view wide) {
  std::string path(3 * wide.size(), '\0');
  path.resize(
      static_cast<std::size_t>(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), path.data(),
                                                   static_cast<int>(path.size()), nullptr, nullptr)));
  return path;
}

/// Virus scanners and indexers open new files for a moment, in a mode that forbids replacing them.
template <class Call>
bool despite_scanners(const Call& system_call) {
  constexpr DWORD longest_pause_ms = 512;
  for (DWORD pause_ms = 1; !system_call(); pause_ms *= 2) {
    const bool is_held = GetLastError() == ERROR_SHARING_VIOLATION || GetLastError() == ERROR_ACCESS_DENIED;
    if (!is_held || pause_ms > longest_pause_ms) return false;
    Sleep(pause_ms);
  }
  return true;
}

/// Gives access to the owner, the system and administrators only.
class private_access {
 public:
  private_access() {
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:P(A;OICI;FA;;;OW)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)",
                                                              SDDL_REVISION_1, &attributes_.lpSecurityDescriptor,
                                                              nullptr)) {
      throw_last_error("set up", "file permissions");
    }
  }
  private_access(const private_access&) = delete;
  private_access& operator=(const private_access&) = delete;
  ~private_access() { LocalFree(attributes_.lpSecurityDescriptor); }

  SECURITY_ATTRIBUTES* get() { return &attributes_; }

 private:
  SECURITY_ATTRIBUTES attributes_{sizeof(SECURITY_ATTRIBUTES), nullptr, FALSE};
};

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

using owned_handle = std::unique_ptr<void, decltype(&CloseHandle)>;

class windows_file final : public file, public file_lock {
 public:
  windows_file(std::string path, HANDLE opened) : path_{std::move(path)}, handle_{opened, CloseHandle} {}

  std::uint64_t size() override {
    LARGE_INTEGER size{};
    if (!GetFileSizeEx(handle_.get(), &size)) throw_last_error("inspect", path_);
    return static_cast<std::uint64_t>(size.QuadPart);
  }

  std::size_t read_at(std::uint64_t offset, std::span<char> room) override {
    std::size_t filled = 0;
    while (filled < room.size()) {
      OVERLAPPED place = at(offset + filled);
      DWORD count = 0;
      if (!ReadFile(handle_.get(), room.data() + filled, transfer_length(room.size() - filled), &count, &place) &&
          GetLastError() != ERROR_HANDLE_EOF) {
        throw_last_error("read", path_);
      }
      if (count == 0) break;
      filled += count;
    }
    return filled;
  }

  void write_at(std::uint64_t offset, std::string_view bytes) override {
    while (!bytes.empty()) {
      OVERLAPPED place = at(offset);
      DWORD count = 0;
      if (!WriteFile(handle_.get(), bytes.data(), transfer_length(bytes.size()), &count, &place)) {
        throw_last_error("write", path_);
      }
      bytes.remove_prefix(count);
      offset += count;
    }
  }

  void reserve(std::uint64_t wanted) override {
    // Asking for less than the size would cut the file.
    if (wanted <= size()) return;
    FILE_ALLOCATION_INFO space{};
    space.AllocationSize.QuadPart = static_cast<LONGLONG>(wanted);
    if (!SetFileInformationByHandle(handle_.get(), FileAllocationInfo, &space, sizeof space) &&
        GetLastError() == ERROR_DISK_FULL) {
      throw_last_error("extend", path_);
    }
  }

  void resize(std::uint64_t size) override {
    FILE_END_OF_FILE_INFO end{};
    end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
    if (!SetFileInformationByHandle(handle_.get(), FileEndOfFileInfo, &end, sizeof end))
      throw_last_error("resize", path_);
  }

  void sync() override {
    // Calls on one handle take turns, so with a single one a sync would hold up the writes of another thread.
    const HANDLE second = ReOpenFile(handle_.get(), GENERIC_WRITE, share_all, 0);
    const owned_handle own{second == INVALID_HANDLE_VALUE ? nullptr : second, CloseHandle};
    if (!FlushFileBuffers(own ? own.get() : handle_.get())) throw_last_error("sync", path_);
  }

 private:
  static OVERLAPPED at(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
    return place;
  }
  static DWORD transfer_length(std::size_t wanted) {
    return static_cast<DWORD>(std::min<std::size_t>(wanted, 1U << 24U));
  }

  std::string path_;
  owned_handle handle_;
};

class windows_file_system final : public file_system {
 public:
  std::unique_ptr<file> open(const std::string& path, open_mode mode) override {
    const bool creates = mode == open_mode::create;
    if (creates) remove(path);
    const DWORD access = mode == open_mode::read ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE;
    const HANDLE opened = CreateFileW(wide_path(path).c_str(), access, share_all, private_.get(),
                                      creates ? CREATE_NEW : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (opened == INVALID_HANDLE_VALUE) throw_last_error(creates ? "create" : "open", path);
    return std::make_unique<windows_file>(path, opened);
  }

  path_kind kind_of(const std::string& path) override {
    const DWORD attributes = GetFileAttributesW(wide_path(path).c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) {
      if (!last_error_is_absence()) throw_last_error("inspect", path);
      return path_kind::missing;
    }
    return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? path_kind::folder : path_kind::file;
  }

  std::string resolve(const std::string& path) override {
    if (kind_of(path) == path_kind::missing) {
      throw file_error{"find", path, std::make_error_code(std::errc::no_such_file_or_directory)};
    }
    constexpr DWORD longest_path = 32768;
    std::wstring absolute(longest_path, L'\0');
    const DWORD length = GetFullPathNameW(wide_path(path).c_str(), longest_path, absolute.data(), nullptr);
    if (length == 0 || length >= longest_path) throw_last_error("find", path);
    return narrow_path({absolute.data(), length});
  }

  std::vector<std::string> list(const std::string& folder) override {
    WIN32_FIND_DATAW entry{};
    const HANDLE first = FindFirstFileW(wide_path(join_path(folder, "*")).c_str(), &entry);
    if (first == INVALID_HANDLE_VALUE) throw_last_error("list", folder);
    const owned_handle listing{first, FindClose};
    std::vector<std::string> names;
    do {
      if (std::string name = narrow_path(entry.cFileName); is_plain_file_name(name)) names.push_back(std::move(name));
    } while (FindNextFileW(first, &entry));
    if (GetLastError() != ERROR_NO_MORE_FILES) throw_last_error("list", folder);
    return names;
  }

  void create_folder(const std::string& path) override {
    if (!CreateDirectoryW(wide_path(path).c_str(), private_.get()) && GetLastError() != ERROR_ALREADY_EXISTS) {
      throw_last_error("create", path);
    }
  }

  void rename(const std::string& from, const std::string& to) override {
    const std::wstring source = wide_path(from);
    const std::wstring target = wide_path(to);
    if (!despite_scanners([&] {
          return MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
        })) {
      throw_last_error("replace", to);
    }
  }

  void remove(const std::string& path) override {
    const std::wstring target = wide_path(path);
    if (!despite_scanners([&] { return DeleteFileW(target.c_str()); }) && !last_error_is_absence()) {
      throw_last_error("remove", path);
    }
  }

  /// NTFS journals names in order, and `rename` and `file::sync` write that journal through.
  void sync_folder(const std::string& /*path*/) override {}

  std::unique_ptr<file_lock> try_lock(const std::string& path) override {
    const HANDLE opened = CreateFileW(wide_path(path).c_str(), GENERIC_WRITE | DELETE, /*dwShareMode=*/0,
                                      private_.get(), OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    if (opened != INVALID_HANDLE_VALUE) return std::make_unique<windows_file>(path, opened);
    if (GetLastError() != ERROR_SHARING_VIOLATION) throw_last_error("lock", path);
    return nullptr;
  }

 private:
  private_access private_;
};

}  // namespace

std::shared_ptr<file_system> native_file_system() { return std::make_shared<windows_file_system>(); }

}  // namespace strandkv::store

#endif
