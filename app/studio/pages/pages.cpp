#include "studio/pages/pages.h"

#include "studio/pages/compare/compare_page.h"
#include "studio/pages/explain/explain_page.h"
#include "studio/pages/folder/folder_page.h"
#include "studio/pages/lab_page.h"
#include "studio/pages/lesson/lesson_page.h"
#include "studio/pages/study/study_page.h"

namespace cnm::inline studio_pages {

std::vector<PageFactory> studioPages()
{
    return {makePage<ExplainPage>, makePage<ComparePage>, makePage<LessonPage>,
            makePage<FolderPage>,  makePage<StudyPage>,   makePage<LabPage>};
}

} // namespace cnm::inline studio_pages
